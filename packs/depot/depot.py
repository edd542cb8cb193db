"""Builds the depot in Blender, and exports it as depot.glb. Open the result in Blender to edit it by hand.

    blender --background --python depot.py

Z is up. One half is made, and the other is the same half turned about the middle.
"""

import math
import os

import bpy
import numpy

# Blender 3.4's exporter uses a name that later releases of numpy lack.
numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)


def mark(node, name, properties):
    node.name = name
    for key, value in properties.items():
        node[key] = value
    return node


def box(name, at, size, material=None, **properties):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at, calc_uvs=False)
    node = bpy.context.object
    node.scale = size
    if material:
        node.data.materials.append(bpy.data.materials.get(material) or bpy.data.materials.new(material))
    return mark(node, name, properties)


def empty(name, at, turn=0, **properties):
    bpy.ops.object.empty_add(location=at, rotation=(0, 0, math.radians(turn)))
    return mark(bpy.context.object, name, properties)


def half(team, side):
    turn = 0 if side == 1 else 180
    place = lambda x, y, z=0: (side * x, side * y, z)

    box("Wall", place(0, -26.5, 3), (38, 1, 6), "Concrete")
    box("Wall", place(18.5, 0, 3), (1, 52, 6), "Concrete")
    box("Container", place(-8, -13, 1.3), (6, 2.4, 2.6), "Steel")
    box("Container", place(6, -15, 1.3), (2.4, 6, 2.6), "Steel")
    box("Pallets", place(0, -7, 0.55), (4, 0.8, 1.1), "Wood", sinew="cover")
    box("Pallets", place(-7, -5, 0.55), (3, 0.8, 1.1), "Wood", sinew="cover")

    # A loading dock, whose steps are one slope to walk on.
    box("Dock", place(14.5, 0, 0.75), (7, 10, 1.5), "Concrete")
    steps = empty("Steps", place(14.5, -7))
    for index in range(5):
        step = box("Step", (0, side * (0.8 * index - 1.6), 0.15 * (index + 1)), (4, 0.8, 0.3 * (index + 1)), "Concrete")
        step.parent = steps
    slope = bpy.data.meshes.new("Slope")
    corners = [(side * x, side * y, z) for x in (-2, 2) for y, z in [(-2.8, 0), (2, 0), (2, 1.5)]]
    slope.from_pydata(corners, [], [(0, 2, 1), (3, 4, 5), (0, 1, 4, 3), (1, 2, 5, 4), (2, 0, 3, 5)])
    hull = bpy.data.objects.new("UCX_Steps", slope)
    hull.parent = steps
    bpy.context.scene.collection.objects.link(hull)

    box("Base", place(0, -23, 1), (12, 6, 2), sinew="volume", tag="State.InBase")
    for x in (-1.5, 1.5, -4.5, 4.5):
        empty(f"Start_Team{team}", place(x, -23), turn)
    for x in (-12, 12):
        empty(f"Start_Team{team}", place(x, -23), turn, tag="Start.Wave")

    empty("Object_HealthPack", place(15, 0, 1.5))
    empty(f"Object_Flag_Team{team}", place(0, -18), levels="DepotFlags")
    for number, (x, y) in enumerate([(-4, -10), (9, -9)]):
        empty(f"Patrol_Yard_{2 * team + number:02}", place(x, y))


box("Floor", (0, 0, -0.5), (38, 54, 1), "Concrete")
empty("Object_Point", (0, 0, 0), levels="DepotCapture")
half(1, 1)
half(2, -1)

path = os.path.join(os.path.dirname(os.path.abspath(__file__)), "depot.glb")
bpy.ops.export_scene.gltf(filepath=path, export_extras=True)
