#include "passes/legalize/checks/report_writer.h"

#include <algorithm>

#include "passes/legalize/buffer_words.h"

namespace umber::passes {

using namespace ir;

namespace {

void append_words(Builder& builder, Value scalar, Values& words) {
    Module& module = builder.module();
    if (module.types[builder.type_of(scalar)].bits == 64) {
        const Value halves = to_word_pair(builder, scalar);
        words.push_back(builder.extract(halves, 0));
        words.push_back(builder.extract(halves, 1));
        return;
    }
    words.push_back(to_word(builder, scalar));
    words.push_back(module.u32(0));
}

TypeId words_type(Module& module, uint32_t count) { return module.types.array(TypeTable::kU32, count); }

}  // namespace

ReportWriter::ReportWriter(Module& module, report::Binding binding)
    : module_(module),
      buffer_(module.add_global({.name = module.names.intern(report::kBufferName),
                                 .space = AddressSpace::Storage,
                                 .type = module.types.unsized_array(TypeTable::kU32),
                                 .layout = Layout::Std430,
                                 .set = binding.set,
                                 .binding = binding.binding})),
      invocation_type_(module.types.vector(TypeTable::kU32, 4)) {
    for (EntryPoint& entry : module.entry_points) entry.interface.push_back(buffer_);
}

Value ReportWriter::read_builtin(Builder& builder, EntryPoint& entry, Builtin builtin, TypeId type) {
    const auto found = std::ranges::find_if(entry.interface, [&](GlobalId id) {
        return module_.globals[id].builtin == builtin && module_.globals[id].space == AddressSpace::Input;
    });
    if (found != entry.interface.end()) return builder.load(*found);
    entry.interface.push_back(module_.add_global(
        {.name = module_.names.intern("invocation"), .space = AddressSpace::Input, .type = type, .builtin = builtin}));
    return builder.load(entry.interface.back());
}

Value ReportWriter::invocation(Builder& builder, EntryPoint& entry) {
    TypeTable& types = module_.types;
    Values parts{module_.u32(static_cast<uint32_t>(entry.stage))};
    switch (entry.stage) {
        case Stage::TessControl:
        case Stage::TessEval:
        case Stage::Geometry:
            parts.push_back(entry.stage == Stage::TessEval
                                ? module_.u32(0)
                                : read_builtin(builder, entry, Builtin::InvocationIndex, TypeTable::kU32));
            parts.push_back(read_builtin(builder, entry, Builtin::PrimitiveId, TypeTable::kU32));
            parts.push_back(module_.u32(0));
            break;
        case Stage::Task:
        case Stage::Mesh:
        case Stage::Compute:
            parts.push_back(read_builtin(builder, entry, Builtin::GlobalId, types.vector(TypeTable::kU32, 3)));
            break;
        case Stage::RayGeneration:
        case Stage::ClosestHit:
        case Stage::AnyHit:
        case Stage::Miss:
        case Stage::Intersection:
        case Stage::Callable:
            parts.push_back(read_builtin(builder, entry, Builtin::LaunchId, types.vector(TypeTable::kU32, 3)));
            break;
        case Stage::Vertex:
            parts.push_back(read_builtin(builder, entry, Builtin::VertexIndex, TypeTable::kU32));
            parts.push_back(read_builtin(builder, entry, Builtin::InstanceIndex, TypeTable::kU32));
            parts.push_back(module_.u32(0));
            break;
        case Stage::Fragment: {
            const Value at = read_builtin(builder, entry, Builtin::FragCoord, types.vector(TypeTable::kF32, 4));
            for (const uint32_t axis : {0U, 1U}) {
                parts.push_back(builder.emit(Op::ToIntUnchecked, TypeTable::kU32, {builder.extract(at, axis)}));
            }
            parts.push_back(module_.u32(0));
            break;
        }
    }
    return builder.emit(Op::Construct, invocation_type_, parts);
}

void ReportWriter::write(Builder& builder, report::Kind kind, Value invocation, Value site, List<Value> scalars) {
    Values words;
    for (const Value scalar : scalars) append_words(builder, scalar, words);
    const uint32_t counter = kind == report::Kind::Print ? report::kLostPrintsWord : report::kLostFaultsWord;
    Values arguments{module_.u32(counter), site, invocation};
    // As one array, because a message may have more words than a function may have parameters.
    if (!words.empty()) arguments.push_back(builder.emit(Op::Construct, words_type(module_, size32(words)), words));
    builder.call(function_for(size32(words)), arguments);
}

FunctionId ReportWriter::function_for(uint32_t word_count) {
    if (const FunctionId* known = functions_.find(word_count)) return *known;
    Function function{.name = module_.names.intern("report"), .inlining = Inlining::Never};
    Builder builder(module_);
    const auto param = [&](TypeId type) {
        function.params.push_back(type);
        return builder.param(type);
    };
    const auto word = [&](uint32_t position) { return builder.element_pointer(buffer_, module_.u32(position)); };
    const auto add = [&](Value pointer, Value amount) {
        return builder.emit(Op::AtomicAdd, TypeTable::kU32, {pointer, amount});
    };
    const auto begin_if = [&](Op comparison, Value left, Value right) {
        builder.begin_if(builder.binary(comparison, left, right));
    };

    const Value lost_counter = param(TypeTable::kU32);
    const Value size = module_.u32(report::kFirstValueWord + word_count);
    Values record{size, param(TypeTable::kU32)};
    const Value invocation = param(invocation_type_);
    record.resize(report::kFirstValueWord);
    const Value words = word_count != 0 ? param(words_type(module_, word_count)) : Value();
    for (uint32_t index = 0; index < word_count; ++index) record.push_back(builder.extract(words, index));
    for (uint32_t lane = 0; lane < 4; ++lane) record[report::kStageWord + lane] = builder.extract(invocation, lane);

    const Value length = builder.emit(Op::ArrayLength, TypeTable::kU32, {buffer_});
    begin_if(Op::GreaterEqual, length, module_.u32(report::kHeaderSize));
    builder.emit(Op::AtomicStore, TypeTable::kVoid, {word(report::kVersionWord), module_.u32(report::kVersion)});
    const Value room = builder.binary(Op::Subtract, length, module_.u32(report::kHeaderSize));
    // Nothing is claimed from a full buffer, so a flood of reports cannot wrap the count around.
    begin_if(Op::Less, builder.emit(Op::AtomicLoad, TypeTable::kU32, {word(report::kClaimedWord)}), room);
    const Value start = add(word(report::kClaimedWord), size);
    begin_if(Op::LessEqual, size, builder.binary(Op::Subtract, room, builder.binary(Op::Min, start, room)));
    for (uint32_t index = 0; index < record.size(); ++index) {
        const Value position = builder.binary(Op::Add, start, module_.u32(report::kHeaderSize + index));
        builder.store(builder.element_pointer(buffer_, position), record[index]);
    }
    builder.return_value({});
    builder.end();
    builder.end();
    add(builder.element_pointer(buffer_, lost_counter), module_.u32(1));
    builder.end();

    function.body = builder.finish();
    return functions_[word_count] = module_.functions.push(std::move(function));
}

}  // namespace umber::passes
