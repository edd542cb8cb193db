// Recast, Detour and DetourCrowd on the level that `main.rs` sends. It reads requests from standard input, and answers
// each with one line.
#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>

using Point = std::array<float, 3>;
using Clock = std::chrono::steady_clock;

const int MAX_PATH = 2048;
const int MAX_CORRIDOR = 255;
const float REACH[3] = {1, 2, 1};

struct Agent {
    float radius, height, step, slope, speed, acceleration;
};

struct Trip {
    Point from, to;
};

std::istream& operator>>(std::istream& input, Point& point) { return input >> point[0] >> point[1] >> point[2]; }
std::istream& operator>>(std::istream& input, Trip& trip) { return input >> trip.from >> trip.to; }

template <typename Item> std::vector<Item> read_list() {
    size_t count;
    std::cin >> count;

    std::vector<Item> items(count);
    for (Item& item : items) std::cin >> item;
    return items;
}

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

// The cells are as wide as Sinew's. The rest is as in Recast's own sample.
rcConfig configure(const Agent& agent) {
    rcConfig config{};
    config.cs = agent.radius / 3.5f;
    config.ch = config.cs / 2;
    config.walkableSlopeAngle = agent.slope;
    config.walkableHeight = std::ceil(agent.height / config.ch);
    config.walkableClimb = std::floor(agent.step / config.ch);
    config.walkableRadius = std::ceil(agent.radius / config.cs);
    config.maxEdgeLen = 12 / config.cs;
    config.maxSimplificationError = 1.3f;
    config.minRegionArea = 8 * 8;
    config.mergeRegionArea = 20 * 20;
    config.maxVertsPerPoly = 6;
    config.tileSize = 128;
    config.borderSize = config.walkableRadius + 3;
    config.width = config.height = config.tileSize + 2 * config.borderSize;
    config.detailSampleDist = 6 * config.cs;
    config.detailSampleMaxError = config.ch;
    return config;
}

// The walkable voxels of the triangles within a tile's bounds.
void voxelize(rcContext& context, const rcConfig& config, const std::vector<Point>& corners, rcCompactHeightfield& compact) {
    std::vector<int> indices;
    for (int first = 0; first < int(corners.size()); first += 3) {
        auto reaches = [&](int axis) {
            auto [least, most] = std::minmax({corners[first][axis], corners[first + 1][axis], corners[first + 2][axis]});
            return most >= config.bmin[axis] && least <= config.bmax[axis];
        };
        if (reaches(0) && reaches(2)) indices.insert(indices.end(), {first, first + 1, first + 2});
    }

    int count = indices.size() / 3;
    std::vector<unsigned char> areas(count);
    rcHeightfield solid;
    rcCreateHeightfield(&context, solid, config.width, config.height, config.bmin, config.bmax, config.cs, config.ch);
    rcMarkWalkableTriangles(&context, config.walkableSlopeAngle, corners[0].data(), corners.size(), indices.data(), count, areas.data());
    rcRasterizeTriangles(&context, corners[0].data(), corners.size(), indices.data(), areas.data(), count, solid, config.walkableClimb);

    rcFilterLowHangingWalkableObstacles(&context, config.walkableClimb, solid);
    rcFilterLedgeSpans(&context, config.walkableHeight, config.walkableClimb, solid);
    rcFilterWalkableLowHeightSpans(&context, config.walkableHeight, solid);
    rcBuildCompactHeightfield(&context, config.walkableHeight, config.walkableClimb, solid, compact);
}

// Adds one tile to the mesh, and returns its number of polygons.
int add_tile(dtNavMesh& mesh, const Agent& agent, const rcConfig& config, const std::vector<Point>& corners, int column, int row) {
    rcContext context(false);
    rcCompactHeightfield compact;
    voxelize(context, config, corners, compact);
    rcErodeWalkableArea(&context, config.walkableRadius, compact);
    rcBuildDistanceField(&context, compact);
    rcBuildRegions(&context, compact, config.borderSize, config.minRegionArea, config.mergeRegionArea);

    rcContourSet contours;
    rcPolyMesh polygons;
    rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
    rcBuildContours(&context, compact, config.maxSimplificationError, config.maxEdgeLen, contours);
    rcBuildPolyMesh(&context, contours, config.maxVertsPerPoly, polygons);
    rcBuildPolyMeshDetail(&context, polygons, compact, config.detailSampleDist, config.detailSampleMaxError, *detail);
    std::fill_n(polygons.flags, polygons.npolys, 1);

    dtNavMeshCreateParams tile{};
    tile.verts = polygons.verts;
    tile.vertCount = polygons.nverts;
    tile.polys = polygons.polys;
    tile.polyAreas = polygons.areas;
    tile.polyFlags = polygons.flags;
    tile.polyCount = polygons.npolys;
    tile.nvp = polygons.nvp;
    tile.detailMeshes = detail->meshes;
    tile.detailVerts = detail->verts;
    tile.detailVertsCount = detail->nverts;
    tile.detailTris = detail->tris;
    tile.detailTriCount = detail->ntris;
    tile.walkableHeight = agent.height;
    tile.walkableRadius = agent.radius;
    tile.walkableClimb = agent.step;
    tile.tileX = column;
    tile.tileY = row;
    tile.cs = config.cs;
    tile.ch = config.ch;
    tile.buildBvTree = true;
    rcVcopy(tile.bmin, polygons.bmin);
    rcVcopy(tile.bmax, polygons.bmax);

    unsigned char* bytes;
    int size;
    if (dtCreateNavMeshData(&tile, &bytes, &size)) mesh.addTile(bytes, size, DT_TILE_FREE_DATA, 0, nullptr);
    rcFreePolyMeshDetail(detail);
    return polygons.npolys;
}

// Answers with the seconds, and the number of polygons.
void bake(dtNavMesh& mesh, const Agent& agent, const std::vector<Point>& corners) {
    auto start = Clock::now();
    rcConfig config = configure(agent);
    Point least, most;
    rcCalcBounds(corners[0].data(), corners.size(), least.data(), most.data());

    float side = config.tileSize * config.cs;
    float border = config.borderSize * config.cs;
    int columns = std::ceil((most[0] - least[0]) / side);
    int rows = std::ceil((most[2] - least[2]) / side);
    dtNavMeshParams layout{{least[0], least[1], least[2]}, side, side, columns * rows, 1024};
    mesh.init(&layout);

    int polygons = 0;
    for (int index = 0; index < columns * rows; index++) {
        int column = index % columns;
        int row = index / columns;
        Point low{least[0] + column * side - border, least[1], least[2] + row * side - border};
        Point high{low[0] + side + 2 * border, most[1], low[2] + side + 2 * border};

        rcVcopy(config.bmin, low.data());
        rcVcopy(config.bmax, high.data());
        polygons += add_tile(mesh, agent, config, corners, column, row);
    }
    std::cout << seconds_since(start) << " " << polygons << std::endl;
}

// A path's length from above, or -1 if it does not reach its goal.
float find_path(const dtNavMeshQuery& query, const Trip& trip) {
    static dtPolyRef corridor[MAX_PATH];
    static Point points[MAX_PATH];
    static const dtQueryFilter filter;

    dtPolyRef first, last;
    Point from, to;
    query.findNearestPoly(trip.from.data(), REACH, &filter, &first, from.data());
    query.findNearestPoly(trip.to.data(), REACH, &filter, &last, to.data());

    int polygons = 0;
    query.findPath(first, last, from.data(), to.data(), &filter, corridor, &polygons, MAX_PATH);
    if (polygons == 0 || corridor[polygons - 1] != last) return -1;

    int count = 0;
    query.findStraightPath(from.data(), to.data(), corridor, polygons, points[0].data(), nullptr, nullptr, &count, MAX_PATH);

    float length = 0;
    for (int index = 1; index < count; index++) {
        length += std::hypot(points[index][0] - points[index - 1][0], points[index][2] - points[index - 1][2]);
    }
    return length;
}

// Answers with the seconds, and then each path's length.
void find_paths(const dtNavMeshQuery& query, const std::vector<Trip>& trips) {
    std::vector<float> lengths;
    lengths.reserve(trips.size());

    auto start = Clock::now();
    for (const Trip& trip : trips) lengths.push_back(find_path(query, trip));
    std::cout << seconds_since(start);

    for (float length : lengths) std::cout << " " << length;
    std::cout << std::endl;
}

// The agents steer and avoid as those of Recast's own sample do. Each is given its whole corridor, since the crowd's own
// queue would leave most of them standing for minutes.
void start_crowd(dtCrowd& crowd, dtNavMesh& mesh, const dtNavMeshQuery& query, const Agent& agent, const std::vector<Trip>& trips) {
    crowd.init(trips.size(), agent.radius, &mesh);

    dtCrowdAgentParams settings{};
    settings.radius = agent.radius;
    settings.height = agent.height;
    settings.maxAcceleration = agent.acceleration;
    settings.maxSpeed = agent.speed;
    settings.collisionQueryRange = 12 * agent.radius;
    settings.pathOptimizationRange = 30 * agent.radius;
    settings.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;

    for (const Trip& trip : trips) {
        dtCrowdAgent* added = crowd.getEditableAgent(crowd.addAgent(trip.from.data(), &settings));
        query.findNearestPoly(trip.to.data(), REACH, crowd.getFilter(0), &added->targetRef, added->targetPos);

        dtPolyRef corridor[MAX_CORRIDOR];
        int polygons = 0;
        query.findPath(added->corridor.getFirstPoly(), added->targetRef, added->npos, added->targetPos, crowd.getFilter(0), corridor, &polygons, MAX_CORRIDOR);
        added->corridor.setCorridor(added->targetPos, corridor, polygons);
        added->targetState = DT_CROWDAGENT_TARGET_VALID;
    }
    std::cout << trips.size() << std::endl;
}

// Answers with the seconds, and the agents' mean speed at the end.
void step_crowd(dtCrowd& crowd, int ticks) {
    auto start = Clock::now();
    for (int tick = 0; tick < ticks; tick++) crowd.update(1.0f / 60, nullptr);
    double seconds = seconds_since(start);

    float speeds = 0;
    for (int index = 0; index < crowd.getAgentCount(); index++) {
        const float* velocity = crowd.getAgent(index)->vel;
        speeds += std::hypot(velocity[0], velocity[2]);
    }
    std::cout << seconds << " " << speeds / crowd.getAgentCount() << std::endl;
}

int main() {
    Agent agent;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtCrowd crowd;

    for (std::string request; std::cin >> request;) {
        if (request == "bake") {
            std::cin >> agent.radius >> agent.height >> agent.step >> agent.slope >> agent.speed >> agent.acceleration;
            bake(mesh, agent, read_list<Point>());
            query.init(&mesh, 65535);
        } else if (request == "paths") {
            find_paths(query, read_list<Trip>());
        } else if (request == "crowd") {
            start_crowd(crowd, mesh, query, agent, read_list<Trip>());
        } else if (request == "step") {
            int ticks;
            std::cin >> ticks;
            step_crowd(crowd, ticks);
        }
    }
}
