// Fills the buffers of scene.umb, or checks what its kernel made of them.
#undef NDEBUG
#include <cassert>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <type_traits>

#include "names.h"
#include "scene.h"
#include "scene.h"
#include "text.h"

using namespace shaders::scene;
namespace names = shaders::names;

static_assert(LIGHTS == 2 && UP[1] == 1 && BIAS == 0.5f && FIRST_MODE == Mode::Multiply);
static_assert(GROUP::id == 7 && GROUP::default_value == 1 && update::workgroup_size[0] == 1);
static_assert(update::shapes::set == 1 && update::shapes::binding == 4 && update::points::binding == 2);
static_assert(std::is_same_v<update::scene::Type, Scene_std140> && std::is_same_v<update::packed::Type, Scene_scalar>);
static_assert(std::is_same_v<Option_f32_std430, Option_f32_scalar> && std::is_trivially_copyable_v<Scene_std140>);

static_assert(sizeof(names::Point_std430) == 4 && sizeof(names::flat_Point_std430) == 8);
static_assert(sizeof(names::deep_Point) == 16 && sizeof(names::Padded) == 32);
static_assert(sizeof(names::Only_std430) == 4 && sizeof(names::Wrap_deep_Point_2) == 32);
static_assert(sizeof(names::Wrap_Array_f32_2_3_std430) == 24 && names::flat_SIDES == 4 && names::deep_SIDES == 6);
static_assert(offsetof(names::Words_std430, class_) == 4 && offsetof(names::Words_std430, class_2) == 0);
static_assert(offsetof(names::Words_std430, errno_) == 12 && static_cast<unsigned>(names::Keyword::NULL_) == ~0U);
static_assert(names::INFINITY_ == INFINITY && names::NOT_A_NUMBER != names::NOT_A_NUMBER && names::TINY > 0);
static_assert(names::LEAST == INT64_MIN && names::MOST == UINT64_MAX && names::SMALLS[0] == INT32_MIN);
static_assert(names::HALF[1].bits == 0xc000 && names::TURN[1][0] == -1 && names::FLAGS[0]);
static_assert(names::main::namespace_::elements_offset == 2);

template <class T>
void save(const char* path, const T& value) {
    FILE* file = std::fopen(path, "wb");
    assert(std::fwrite(&value, sizeof(T), 1, file) == 1);
    std::fclose(file);
}

template <class T>
T load(const char* path) {
    T value;
    FILE* file = std::fopen(path, "rb");
    assert(std::fread(&value, sizeof(T), 1, file) == 1);
    std::fclose(file);
    return value;
}

template <class Scene>
Scene make_scene(Mode mode) {
    Scene scene;
    scene.mode = mode;
    scene.weights[1] = 1.0f;
    scene.turn[2] = {-1, 2, -1};
    scene.lights[0].color = {-1, -1, -1};
    scene.lights[1].color = {-1, -1, 4};
    scene.lights[1].on = true;
    scene.limit = decltype(scene.limit)::Some(8);
    scene.range.second = -16;
    scene.pair._0 = 32;
    scene.pair._1 = std::uint64_t{64} << 40;
    scene.half.bits = 0x5800;  // 128
    return scene;
}

struct WholeTrail {
    Trail head;
    update::trail::Element steps[3];
};
using Shapes = std::array<Shape, 4>;
using Points = std::array<update::points::Element, 2>;

void fill() {
    save("scene.bin", make_scene<Scene_std140>(Mode::Add));
    save("packed.bin", make_scene<Scene_scalar>(Mode::Multiply));
    save("shapes.bin", Shapes{Shape::Empty(), Shape::Circle({1.5f}), Shape::Box(7, {1, 2, 3}), Shape::Line(9, 0.25)});
    Points points;
    points[1] = {4, 5, 6};
    save("points.bin", points);
    save("trail.bin", WholeTrail{{std::uint64_t{5} << 32, 100}, {0, 20, 0}});
    save("push.bin", Pair_f32{0, 2.5f});
}

void check() {
    const auto report = load<Report>("report.out");
    assert(report.sums.first == 223.5f && report.sums.second == 111.5f);
    const Scene_std430& copy = report.copy;
    assert(copy.mode == Mode::Add && copy.weights[1] == 1 && copy.turn[2].value[1] == 2 && copy.lights[1].on == 1);
    assert(copy.limit.as_Some() == 8.0f && copy.range.second == -16 && copy.pair._0 == 32 && copy.half.bits == 0x5800);

    const auto shapes = load<Shapes>("shapes.out");
    assert(shapes[0].as_Circle().value().radius == 2.5f && !shapes[0].as_Box());
    assert(shapes[1].as_Box().value().tilt == 1.5f && shapes[1].as_Box().value().size == UP);
    assert(shapes[2].as_Line().value()._0 == 7 && shapes[2].as_Line().value()._1 == 3);
    assert(shapes[3].tag == Shape_Tag::Empty);
    assert(load<Points>("points.out")[1].value[0] == 6);
    const auto trail = load<WholeTrail>("trail.out");
    assert(trail.head.count == 103 && trail.steps[0] == 25);
    assert(std::strcmp(shaders::text::e_u00e9::symbol, "e\"\\\n?\?/\xc3\xa9") == 0);
    std::puts("checked");
}

int main(int, char** arguments) { std::strcmp(arguments[1], "fill") == 0 ? fill() : check(); }
