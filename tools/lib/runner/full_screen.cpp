#include "tools/lib/runner/full_screen.h"

#include "backends/reflect/reflect.h"
#include "backends/spirv/emit.h"
#include "ir/builder.h"
#include "passes/pipeline.h"

namespace umber::runner {
namespace {

using ir::Op;
using ir::TypeKind;
using ir::TypeTable;
using ir::Value;

/// The outputs depend on the fragment shader, so the stage is built as IR rather than kept as source.
class StageBuilder {
public:
    StageBuilder(ir::Module& module, const reflect::EntryPoint& fragment)
        : module_(module), fragment_(fragment), builder_(module) {}

    void build() {
        const Value index = builder_.load(
            declare({.space = ir::AddressSpace::Input, .type = TypeTable::kU32, .builtin = ir::Builtin::VertexIndex}));
        // The corners (0, 0), (0, 2) and (2, 0) run anticlockwise on the screen, so the triangle faces front.
        const Value u = twice_if_equal(index, 2);
        const Value v = twice_if_equal(index, 1);

        const ir::TypeId vec4 = module_.types.vector(TypeTable::kF32, 4);
        builder_.store(declare({.space = ir::AddressSpace::Output, .type = vec4, .builtin = ir::Builtin::Position}),
                       homogeneous(vec4, to_clip_space(u), to_clip_space(v)));
        for (const reflect::Varying& input : fragment_.inputs) {
            const ir::TypeId type = type_of(fragment_.types[input.type]);
            const ir::GlobalId output = declare({.name = module_.names.intern(input.name),
                                                 .space = ir::AddressSpace::Output,
                                                 .type = type,
                                                 .location = input.location});
            const ir::Type& shape = module_.types[type];
            const bool is_float =
                module_.types[shape.kind == TypeKind::Vector ? shape.element : type].kind == TypeKind::Float;
            builder_.store(output, is_float ? homogeneous(type, u, v) : Value(module_.zero(type)));
        }

        entry_.name = module_.names.intern("full_screen");
        entry_.function = module_.functions.push({.name = entry_.name, .body = builder_.finish()});
        module_.entry_points.push_back(entry_);
    }

private:
    ir::GlobalId declare(const ir::Global& global) { return entry_.interface.emplace_back(module_.add_global(global)); }
    Value number(double value) { return module_.floating(TypeTable::kF32, value); }

    Value twice_if_equal(Value index, uint32_t corner) {
        return builder_.select(builder_.binary(Op::Equal, index, module_.u32(corner)), number(2), number(0));
    }

    Value to_clip_space(Value coordinate) {
        return builder_.binary(Op::Subtract, builder_.binary(Op::Add, coordinate, coordinate), number(1));
    }

    /// As much of (x, y, 0, 1) as `type` holds.
    Value homogeneous(ir::TypeId type, Value x, Value y) {
        const ir::TypeId scalar = module_.types.scalar_of(type);
        ir::Values lanes{x, y, number(0), number(1)};
        lanes.resize(module_.types.lanes(type));
        for (Value& lane : lanes) {
            if (scalar != TypeTable::kF32) lane = builder_.emit(Op::Convert, scalar, {lane});
        }
        return type == scalar ? lanes[0] : builder_.emit(Op::Construct, type, lanes);
    }

    ir::TypeId type_of(const reflect::Type& type) {
        TypeTable& types = module_.types;
        const auto bits = static_cast<uint32_t>(8 * type.size);
        switch (type.kind) {
            case TypeKind::Vector: return types.vector(type_of(fragment_.types[type.element]), type.count);
            case TypeKind::Matrix: return types.matrix(type_of(fragment_.types[type.element]), type.count);
            case TypeKind::Array: return types.array(type_of(fragment_.types[type.element]), type.count);
            case TypeKind::Float: return types.floating(bits);
            default: return types.integer(bits, type.kind == TypeKind::Signed);
        }
    }

    ir::Module& module_;
    const reflect::EntryPoint& fragment_;
    ir::Builder builder_;
    ir::EntryPoint entry_{.stage = ir::Stage::Vertex};
};

}  // namespace

Output full_screen_stage(const reflect::EntryPoint& fragment, Target target) {
    ir::Module module;
    StageBuilder(module, fragment).build();

    Diagnostics diagnostics;
    const passes::PipelineOptions pipeline{.optimize = false, .verify = true};
    const spirv::EmitOptions options{.keep_names = true};
    if (passes::check(module, pipeline, diagnostics) && spirv::check_target(module, diagnostics)) {
        if (target == Target::Interpreter) {
            return {.entry_points = {reflect::describe(module, module.entry_points.front())},
                    .module = std::make_shared<const ir::Module>(std::move(module))};
        }
        passes::optimize(module, pipeline);
        reflect::EntryPoint entry = reflect::describe(module, module.entry_points.front());
        entry.symbol = entry.name;
        passes::legalize_for_spirv(module, pipeline);
        if (std::optional<spirv::Binary> binary = spirv::emit(module, module.entry_points, options, diagnostics)) {
            return {.words = std::move(binary->words),
                    .environment = binary->environment,
                    .features = std::move(binary->features),
                    .entry_points = {std::move(entry)}};
        }
    }
    throw InternalError("the full-screen stage does not compile: " + diagnostics.all().front().message);
}

}  // namespace umber::runner
