#include "senses/darkness.h"

#include <cstring>
#include <stdexcept>

namespace cobot {
namespace {

constexpr int kBrightestBlack = 6;  // Of 255, in any colour
constexpr double kLightSpacing = 16;
constexpr double kMostLights = 18;  // Along one side of a face; the engine refuses a map with more.
constexpr float kMargin = 1;        // By which a trace may end off a face
constexpr int kGrid = 32;           // Squares a side
constexpr float kSquareWidth = 256;
constexpr std::size_t kMostFaces = 65536;

// The records of a version 30 .bsp, by the numbers of their lumps.
struct PlaneRecord {
    static constexpr int kLump = 1;
    wire::Vec normal;
    float distance;
    std::int32_t axis;
};
struct VertexRecord {
    static constexpr int kLump = 3;
    wire::Vec pos;
};
struct TextureRecord {
    static constexpr int kLump = 6;
    std::array<std::array<float, 4>, 2> axes;
    std::int32_t texture, unlit;  // Sky and water have no light map.
};
struct FaceRecord {
    static constexpr int kLump = 7;
    std::uint16_t plane, side;
    std::uint32_t first_side;
    std::uint16_t sides, texture;
    std::array<std::uint8_t, 4> styles;  // Each up to the first 255 has a light map.
    std::int32_t light;
};
struct LightRecord {
    static constexpr int kLump = 8;
    std::uint8_t level;  // Red, green and blue take turns.
};
struct EdgeRecord {
    static constexpr int kLump = 12;
    std::array<std::uint16_t, 2> vertices;
};
struct SideRecord {
    static constexpr int kLump = 13;
    std::int32_t edge;  // Negative for one that runs backwards
};

int grid_line(float coordinate) {
    return static_cast<int>(std::clamp(coordinate / kSquareWidth + kGrid / 2.0F, 0.0F, kGrid - 1.0F));
}

std::size_t grid_square(int column, int row) { return static_cast<std::size_t>(row) * kGrid + column; }

}  // namespace

// Throws std::out_of_range for whatever lies outside the file or its lump.
class Darkness::File {
public:
    explicit File(std::string_view bytes) {
        const auto header = copy<std::array<std::uint32_t, 31>>(bytes, 0);
        if (header[0] != 30) throw std::out_of_range("version");
        for (std::size_t i = 0; i < lumps_.size(); ++i) lumps_[i] = bytes.substr(header[1 + 2 * i], header[2 + 2 * i]);
    }
    template <class Record>
    std::size_t count() const {
        return lumps_[Record::kLump].size() / sizeof(Record);
    }
    template <class Record>
    Record at(std::size_t index) const {
        return copy<Record>(lumps_[Record::kLump], index);
    }

    V3 corner(const FaceRecord& face, std::size_t number) const {
        const std::int64_t edge = at<SideRecord>(face.first_side + number).edge;
        const auto ends = at<EdgeRecord>(static_cast<std::size_t>(std::abs(edge))).vertices;
        const wire::Vec pos = at<VertexRecord>(ends[edge < 0 ? 1 : 0]).pos;
        if (!wire::valid(pos)) throw std::out_of_range("vertex");
        return V3(pos);
    }

    bool black(const FaceRecord& face, std::size_t light, std::size_t lights) const {
        for (std::size_t style = 0; face.light >= 0 && style < face.styles.size() && face.styles[style] != 255;
             ++style) {
            const std::size_t red = static_cast<std::size_t>(face.light) + 3 * (style * lights + light);
            for (std::size_t colour = red; colour < red + 3; ++colour) {
                if (at<LightRecord>(colour).level > kBrightestBlack) return false;
            }
        }
        return true;
    }

private:
    template <class Record>
    static Record copy(std::string_view bytes, std::size_t index) {
        if (index >= bytes.size() / sizeof(Record)) throw std::out_of_range("record");
        Record record;
        std::memcpy(&record, bytes.data() + index * sizeof(Record), sizeof(Record));
        return record;
    }

    std::array<std::string_view, 15> lumps_;
};

Darkness::Darkness(std::string_view bsp) {
    try {
        const File file(bsp);
        if (file.count<LightRecord>() == 0) return;
        squares_.resize(grid_square(0, kGrid));
        for (std::size_t face = 0; face < std::min(file.count<FaceRecord>(), kMostFaces); ++face) add_face(file, face);
    } catch (const std::out_of_range&) {
        *this = {};
    }
}

void Darkness::add_face(const File& file, std::size_t number) {
    constexpr std::size_t kMostSides = 128;
    constexpr int kMostSquares = 64;
    const auto record = file.at<FaceRecord>(number);
    const auto texture = file.at<TextureRecord>(record.texture);
    if ((texture.unlit & 1) != 0 || record.sides == 0 || record.sides > kMostSides) return;
    const auto plane = file.at<PlaneRecord>(record.plane);
    Face face{file.corner(record, 0), file.corner(record, 0), V3(plane.normal), plane.distance, {}, black_.size()};
    std::array<float, 2> least{1e9F, 1e9F}, most{-1e9F, -1e9F};
    for (std::size_t side = 0; side < record.sides; ++side) {
        const V3 at = file.corner(record, side);
        face.low = {std::min(face.low.x, at.x), std::min(face.low.y, at.y), std::min(face.low.z, at.z)};
        face.high = {std::max(face.high.x, at.x), std::max(face.high.y, at.y), std::max(face.high.z, at.z)};
        for (std::size_t i = 0; i < 2; ++i) {
            // Rounded as the engine does, or the light map could be taken for a row too wide.
            const std::array<float, 4>& axis = texture.axes[i];
            const double along = double{at.x} * axis[0] + double{at.y} * axis[1] + double{at.z} * axis[2] + axis[3];
            if (!(std::abs(along) < 1e8)) return;
            least[i] = std::min(least[i], static_cast<float>(along));
            most[i] = std::max(most[i], static_cast<float>(along));
        }
    }
    for (std::size_t i = 0; i < 2; ++i) {
        const double first = std::floor(least[i] / kLightSpacing), last = std::ceil(most[i] / kLightSpacing);
        if (last - first + 1 > kMostLights) return;
        face.axes[i] = {V3(texture.axes[i].data()) * static_cast<float>(1 / kLightSpacing),
                        static_cast<float>(texture.axes[i][3] / kLightSpacing - first),
                        static_cast<int>(last - first) + 1};
    }
    const int west = grid_line(face.low.x - kMargin), east = grid_line(face.high.x + kMargin);
    const int south = grid_line(face.low.y - kMargin), north = grid_line(face.high.y + kMargin);
    if ((east - west + 1) * (north - south + 1) > kMostSquares) return;

    const std::size_t lights = static_cast<std::size_t>(face.axes[0].count) * face.axes[1].count;
    std::size_t light = 0;
    while (light < lights && !file.black(record, light, lights)) ++light;
    if (light == lights) return;
    for (light = 0; light < lights; ++light) black_.push_back(file.black(record, light, lights));
    for (int row = south; row <= north; ++row) {
        for (int column = west; column <= east; ++column)
            squares_[grid_square(column, row)].push_back(static_cast<std::uint16_t>(faces_.size()));
    }
    faces_.push_back(face);
}

bool Darkness::black_at(V3 point) const {
    const std::vector<std::uint16_t>& near = squares_[grid_square(grid_line(point.x), grid_line(point.y))];
    return std::any_of(near.begin(), near.end(), [&](std::uint16_t number) -> bool {
        const Face& face = faces_[number];
        const V3 above = point - face.low, below = face.high - point;
        const bool within = std::min({above.x, above.y, above.z, below.x, below.y, below.z}) >= -kMargin;
        if (!within || !(std::abs(point.dot(face.normal) - face.distance) <= kMargin)) return false;
        const auto index = [&](const Face::Axis& axis) {
            const float nearest = std::fmax(point.dot(axis.direction) + axis.offset + 0.5F, 0.0F);
            return static_cast<std::size_t>(std::fmin(nearest, static_cast<float>(axis.count - 1)));
        };
        return black_[face.first + index(face.axes[1]) * face.axes[0].count + index(face.axes[0])];
    });
}

bool Darkness::ends_in_black(V3 from, V3 to, edict_t* skip) const {
    const TraceResult line = trace_line(from, to, trace::kIgnorePlayers | trace::kIgnoreGlass, skip);
    return line.flFraction < 1 && black_at(V3(line.vecEndPos));
}

bool Darkness::hides(edict_t* player, V3 eye) {
    constexpr float kFar = 8192;
    constexpr double kRecheck = 0.2;  // Seconds
    const V3 at = origin(player);
    if (faces_.empty() || !wire::valid(at.wire())) return false;
    // The game lights a model by the floor beneath it.
    Floor& floor = floors_[static_cast<std::size_t>(engine::slot_of(player))];
    if (engine::now >= floor.until) floor = {engine::now + kRecheck, ends_in_black(at, at.raised(-kFar), player)};
    const V3 head = cobot::eye(player);
    return floor.black && ends_in_black(head, head + (head - eye).unit() * kFar, player);
}

}  // namespace cobot
