"""Writes the models beside it: one yard and one walking figure, in each format that Sinew reads.

    blender --background --python make.py

It needs gltfpack and gltf-pipeline from npm. The files here were written with Blender 3.4, gltfpack 1.3 and gltf-pipeline 4.
Places are Blender's: Z is up, and +Y becomes Sinew's -Z.
"""

import math
import os
import subprocess

import bpy
import numpy

# Blender 3.4's exporter uses a name that later releases of numpy lack.
numpy.bool = bool
os.chdir(os.path.dirname(os.path.abspath(__file__)))

FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def clear():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 30


def boxes(parts, material=None):
    """A mesh of boxes, each a centre and a size."""
    vertices = []
    faces = []
    for (x, y, z), (width, depth, height) in parts:
        faces += [[len(vertices) + corner for corner in face] for face in FACES]
        vertices += [
            (x + i * width / 2, y + j * depth / 2, z + k * height / 2) for i in (-1, 1) for j in (-1, 1) for k in (-1, 1)
        ]

    mesh = bpy.data.meshes.new("Mesh")
    mesh.from_pydata(vertices, [], faces)
    if material:
        mesh.materials.append(bpy.data.materials.new(material))
    return mesh


def add(name, data=None, at=(0, 0, 0), turn=0, scale=(1, 1, 1), parent=None, **properties):
    node = bpy.data.objects.new(name, data)
    node.location = at
    node.rotation_euler.z = math.radians(turn)
    node.scale = scale
    node.parent = parent
    for key, value in properties.items():
        node[key] = value
    bpy.context.scene.collection.objects.link(node)
    return node


def yard():
    add("Floor", boxes([((0, 0, -0.5), (12, 12, 1))], "Ice"))
    add("Step", boxes([((0, 0, 0.25), (1, 2, 0.5))], "Ice"), at=(-4, -4, 0), turn=30)
    add("Mirrored", boxes([((1, 0, 0.5), (1, 1, 1))], "Plaster"), at=(-3, 4, 0), scale=(-1, 1, 2))

    crate = boxes([((0, 0, 0.5), (1, 1, 1))], "Wood")
    for x in range(3):
        add("Crate", crate, at=(2 * x, -5, 0))

    posts = [((-1, 0, 1), (0.5, 0.5, 2)), ((1, 0, 1), (0.5, 0.5, 2))]
    gate = add("Gate", boxes([((0, 0, 1.5), (2.5, 0.5, 3))], "Wood"), at=(0, 4, 0))
    add("UCX_Gate", boxes(posts), parent=gate)

    add("Water_Pond", boxes([((0, 0, 0.5), (2, 3, 1))]), at=(4, 3, 0))
    add("Ladder_Wall", boxes([((0, 0, 1.5), (1, 0.4, 3))]), at=(5, -1, 0), turn=-90)
    add("Sandbags", boxes([((0, 0, 0.5), (3, 0.4, 1))]), at=(-4, 0, 0), sinew="cover")

    add("Start_Team1", at=(0, -2, 0))
    add("Anywhere", at=(0, 2, 0), turn=180, sinew="start", team=2)
    add("Object_Barrel", at=(2, 0, 0), turn=90)
    add("Patrol_Round_02", at=(2, 2, 0))
    add("Patrol_Round_01", at=(-2, 2, 0))


def figure(swing):
    """A skeleton with Mixamo's names and one second of walking, whose legs swing by so many degrees."""
    bones = [("Hips", None, (0, 0, 0.95), (0, 0, 1.05)), ("Spine", "Hips", (0, 0, 1.05), (0, 0, 1.45))]
    bones += [("Neck", "Spine", (0, 0, 1.45), (0, 0, 1.55)), ("Head", "Neck", (0, 0, 1.55), (0, 0, 1.75))]
    for side, x in [("Left", 1), ("Right", -1)]:
        leg = [(0.09 * x, 0, 0.9), (0.09 * x, -0.01, 0.48), (0.09 * x, 0, 0.07), (0.09 * x, -0.12, 0.02), (0.09 * x, -0.2, 0.02)]
        arm = [(reach * x, 0, 1.4) for reach in (0.18, 0.46, 0.71, 0.8)]
        for top, names, points in [("Hips", ["UpLeg", "Leg", "Foot", "ToeBase"], leg), ("Spine", ["Arm", "ForeArm", "Hand"], arm)]:
            names = [side + name for name in names]
            bones += zip(names, [top] + names, points, points[1:])

    rig = add("Armature", bpy.data.armatures.new("Armature"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, parent, head, tail in bones:
        bone = rig.data.edit_bones.new("mixamorig:" + name)
        bone.head = head
        bone.tail = tail
        bone.parent = parent and rig.data.edit_bones["mixamorig:" + parent]
    bpy.ops.object.mode_set(mode="OBJECT")

    skin = add("Body", boxes([((0, 0, 1.2), (0.3, 0.2, 0.5))]), parent=rig)
    skin.vertex_groups.new(name="mixamorig:Spine").add(range(8), 1, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = rig

    for frame in range(1, 32):
        phase = math.sin((frame - 1) / 30 * math.tau)
        for name, share in [("LeftUpLeg", 1), ("RightUpLeg", -1), ("LeftArm", -0.5), ("RightArm", 0.5), ("Spine", 0.1)]:
            bone = rig.pose.bones["mixamorig:" + name]
            angle = math.radians(swing) * share * phase
            bone.rotation_quaternion = (math.cos(angle / 2), math.sin(angle / 2), 0, 0)
            bone.keyframe_insert("rotation_quaternion", frame=frame)
        hips = rig.pose.bones["mixamorig:Hips"]
        hips.location = (0, 0, (frame - 1) / 30 * swing / 20)
        hips.keyframe_insert("location", frame=frame)

    rig.animation_data.action.name = "mixamo.com"
    bpy.context.scene.frame_end = 31
    bpy.context.scene.frame_set(1)


def export_fbx(path, **options):
    bpy.ops.export_scene.fbx(filepath=path, use_custom_props=True, add_leaf_bones=False, bake_anim_simplify_factor=0, **options)


def export(name):
    bpy.ops.export_scene.gltf(filepath=name + ".glb", export_extras=True)
    bpy.ops.export_scene.gltf(filepath=os.path.abspath(name + ".gltf"), export_format="GLTF_SEPARATE", export_extras=True)
    export_fbx(name + ".fbx")


def pack(name, ending, *options):
    subprocess.run(["gltfpack", "-i", name + ".glb", "-o", f"{name}-{ending}.glb", *options], check=True)


clear()
yard()
export("yard")
export_fbx("yard-z-up.fbx", axis_up="Z", axis_forward="Y")
pack("yard", "default")
pack("yard", "meshopt", "-kn", "-km", "-ke", "-cc")
pack("yard", "khr", "-kn", "-km", "-ke", "-cz", "-ce", "khr", "-vpf", "-vp", "16")
pack("yard", "instanced", "-km", "-mi", "-c")
subprocess.run(["gltf-pipeline", "-i", "yard.glb", "-o", "yard-draco.glb", "-d", "--draco.quantizePositionBits", "16", "--keepUnusedElements"], check=True)

clear()
figure(20)
export("walk")
pack("walk", "meshopt", "-cc", "-ar", "16")

clear()
figure(35)
export_fbx("stride.fbx")
