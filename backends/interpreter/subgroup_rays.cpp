#include "backends/interpreter/subgroup.h"
#include "ir/scalar_bits.h"

namespace umber::interpreter {

using ir::Op;

namespace {

using Answer = SmallVector<uint32_t, 12>;

template <class Numbers>
Answer as_floats(const Numbers& numbers) {
    Answer words;
    for (const double number : numbers) words.push_back(static_cast<uint32_t>(ir::float_bits(number, 32)));
    return words;
}

template <class Rows>
Answer column_by_column(const Rows& rows) {
    std::array<double, 12> numbers{};
    for (size_t at = 0; at < numbers.size(); ++at) numbers[at] = rows[at % 3][at / 3];
    return as_floats(numbers);
}

Answer ask(const Traversal& traversal, Op op, bool is_committed) {
    const Traversal::Hit hit = is_committed ? traversal.committed().value_or(Traversal::Hit()) : traversal.candidate();
    switch (op) {
        case Op::QueryKind: return {(hit.is_box ? 1U : 0U) + (is_committed && traversal.committed() ? 1U : 0U)};
        case Op::QueryBoxIsOpaque: return {hit.is_opaque ? 1U : 0U};
        case Op::QueryT: return as_floats(std::array{hit.t});
        case Op::QueryInstanceId: return {hit.instance_id};
        case Op::QueryCustomIndex: return {hit.instance.custom_index};
        case Op::QueryHitGroup: return {hit.instance.hit_group};
        case Op::QueryGeometryIndex: return {hit.geometry_index};
        case Op::QueryPrimitiveId: return {hit.primitive_id};
        case Op::QueryBarycentrics: return as_floats(hit.barycentrics);
        case Op::QueryFrontFacing: return {hit.is_front_facing ? 1U : 0U};
        case Op::QueryObjectOrigin: return as_floats(hit.object_origin);
        case Op::QueryObjectDirection: return as_floats(hit.object_direction);
        case Op::QueryObjectToWorld: return column_by_column(hit.instance.transform);
        case Op::QueryWorldToObject: return column_by_column(hit.world_to_object);
        default: throw InternalError(format("the interpreter ran into `{}`", ir::info(op).text));
    }
}

}  // namespace

void Subgroup::ray_query(const Step& step) {
    for (const uint32_t lane : LanesOf{active_}) {
        const auto bits = [&](uint32_t index, Cell part = 0) { return lanes(operand(step, index).cell + part)[lane]; };
        const auto number = [&](uint32_t index, Cell part = 0) { return ir::float_value(bits(index, part), 32); };
        const auto vector = [&](uint32_t index) {
            return Traversal::Vector{number(index), number(index, 1), number(index, 2)};
        };
        Traversal& traversal = traversals_[{bits(0), lane}];
        switch (step.op) {
            case Op::QueryBegin:
                traversal = {step.length != 0 ? program_.memories[memory_of({step.target, step.c}, lane)].binding->scene
                                              : nullptr,
                             {static_cast<uint32_t>(bits(1)), static_cast<uint32_t>(bits(2)), vector(3), number(4),
                              vector(5), number(6)}};
                break;
            case Op::QueryProceed: lanes(step.out)[lane] = traversal.proceed() ? 1 : 0; break;
            case Op::QueryConfirm: traversal.commit(traversal.candidate().t); break;
            case Op::QueryGenerate: traversal.commit(number(1)); break;
            case Op::QueryStop: traversal.stop(); break;
            default: give(step, lane, ask(traversal, step.op, step.count == 2 && bits(1) != 0).begin());
        }
    }
}

}  // namespace umber::interpreter
