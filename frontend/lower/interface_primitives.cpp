// What tessellation, geometry, task and mesh shaders take and make: patches, streams, payloads and meshes.
#include <algorithm>

#include "frontend/lower/interface_builder.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/describe.h"

namespace umber::lower {
namespace {

using ir::Stage;

bool is_stage_port(Ty type, std::string_view kind, const sema::Program& program) {
    return type->is(TyKind::Adt) && type->def->is_library &&
           sema::has_word(type->def->attributes, sym::kStagePort, program.symbols.find(kind));
}

ir::Primitive primitive_with(uint64_t vertices) {
    const auto* found = std::ranges::find(ir::kPrimitiveVertices, vertices);
    return static_cast<ir::Primitive>(found == std::end(ir::kPrimitiveVertices) ? 0 : found - ir::kPrimitiveVertices);
}

/// Sets `value` if `word` is among the words of its enum.
template <class Enum>
bool read_word(List<std::string_view> words, std::string_view word, Enum& value) {
    const auto found = std::ranges::find(words, word);
    if (found != words.end()) value = static_cast<Enum>(found - words.begin());
    return found != words.end();
}

/// What has the place of `whole`, and one value for each of `count` vertices or primitives.
Declaration part_of(const Declaration& whole, std::string_view suffix, Ty type, ir::Rate rate, uint32_t count) {
    Declaration part = whole;
    part.name += suffix;
    part.type = type;
    part.rate = rate;
    part.count = count;
    return part;
}

}  // namespace

void InterfaceBuilder::read_stage_attribute(Ty function) {
    const ast::Attribute* attribute = sema::stage_attribute(*function->def);
    ir::PrimitiveModes& modes = interface_.primitives;
    if (stage_ == Stage::TessControl) modes.output_vertices = named_count(function, *attribute, "vertices");
    if (stage_ == Stage::Geometry) modes.invocations = std::max(named_count(function, *attribute, "invocations"), 1U);
    if (stage_ != Stage::TessEval) return;

    std::array<const ast::Expr*, 4> chosen{};
    for (const ast::Expr* argument : attribute->arguments) {
        const std::string_view word = program_.text(sema::as_word(*argument));
        if (word == "points") modes.output = ir::Primitive::Points;
        const bool kinds[] = {read_word(ir::kDomainWords, word, modes.domain),
                              read_word(ir::kSpacingWords, word, modes.spacing),
                              read_word(ir::kWindingWords, word, modes.winding), word == "points"};
        const auto kind = static_cast<size_t>(std::ranges::find(kinds, true) - kinds);
        // Any other word has been reported with the attribute.
        if (word.empty() || kind == chosen.size()) throw Abandoned();
        if (const ast::Expr* earlier = std::exchange(chosen[kind], argument)) {
            report(argument->span, format("`{}` cannot follow `{}`", word, program_.sources.text(earlier->span)),
                   sema::kBadAttribute);
        }
    }
    if (modes.domain != ir::Domain::None) return;
    report(attribute->span, "`#[tess_eval]` needs a domain: `triangles`, `quads` or `isolines`", sema::kBadAttribute);
    throw Abandoned();
}

/// The N of `#[attribute(name = N)]`, or 0 without an argument.
uint32_t InterfaceBuilder::named_count(Ty function, const ast::Attribute& attribute, std::string_view name) {
    if (attribute.arguments.empty()) return 0;
    const ast::Expr& argument = *attribute.arguments[0];
    const auto* pair = argument.try_as<ast::AssignExpr>();
    if (pair == nullptr || program_.text(sema::as_word(*pair->target)) != name) {
        report(argument.span, format("`#[{}]` takes `{} = N`", program_.text(attribute.name.name), name),
               sema::kBadAttribute);
        throw Abandoned();
    }
    const Ty constant = constant_in_type(program_, function->def, *pair->value, program_.types.u32);
    return count_of(instantiator_.concrete(constant, function->args, at(argument.span)), argument.span, name);
}

uint32_t InterfaceBuilder::count_of(Ty constant, Span span, std::string_view things) {
    const uint64_t count =
        module_.known_bits(instantiator_.lower_constant(constant, ir::TypeTable::kU32, at(span))).value_or(0);
    if (count != 0 && count <= ir::kMostVertices) return static_cast<uint32_t>(count);
    report(span, format("the number of {} must be a constant from 1 to {}", things, ir::kMostVertices));
    throw Abandoned();
}

std::optional<Port> InterfaceBuilder::declare_stage_port(Declaration& declaration) {
    const Ty type = declaration.type;
    if (declaration.direction == AddressSpace::Output) {
        if (stage_ == Stage::TessControl) return declare_patch_result(declaration);
        if (stage_ == Stage::Task) return declare_mesh_groups(declaration);
        if (stage_ != Stage::Geometry && stage_ != Stage::Mesh) return std::nullopt;
        if (!instantiator_.lower(type, at(declaration.span)).type) return Port{type};
        return reject(declaration, format("cannot be returned by {}", ir::describe(stage_)),
                      stage_ == Stage::Mesh ? "write it to the mesh" : "emit it to the stream");
    }
    const Ty viewed = type->is(TyKind::View) ? type->target() : type;
    if (is_stage_port(viewed, "mesh", program_)) return declare_mesh(declaration);
    if (is_stage_port(viewed, "stream", program_)) return declare_stream(declaration);
    if (find_attribute(declaration.attributes, program_.symbols.find("task_payload")) != nullptr)
        return declare_task_payload(declaration);

    if (!ir::stages::kReadsVertices.contains(stage_) || interface_.primitives.input_vertices != 0) return std::nullopt;
    if (!type->is(TyKind::Array) || builtin_of(declaration) != nullptr) return std::nullopt;
    const ir::TypeId lowered = instantiator_.lower(type, at(declaration.span)).type;
    if (lowered && module_.types[lowered].has_pointer) return std::nullopt;
    return declare_input_vertices(declaration);
}

Port InterfaceBuilder::declare_input_vertices(const Declaration& declaration) {
    ir::PrimitiveModes& modes = interface_.primitives;
    const uint32_t count = modes.input_vertices = count_of(declaration.type->args[1], declaration.span, "vertices");
    if (stage_ == Stage::Geometry) {
        modes.input = primitive_with(count);
        if (modes.input == ir::Primitive::None) {
            return reject(declaration, "is not a primitive",
                          "a point has 1 vertex, a line 2 and a triangle 3; with their neighbours, a line has 4 and a "
                          "triangle 6");
        }
    }
    const Port vertex = declare_vertex(part_of(declaration, "", declaration.type->element(), ir::Rate::Vertex, count));
    return {.type = declaration.type, .fields = {vertex}, .vertices = count};
}

Port InterfaceBuilder::declare_vertex(Declaration declaration) {
    declaration.is_position = declaration.type->is(TyKind::Vector) && declaration.type->args[1]->bits() == 4 &&
                              declaration.type->scalar() == program_.types.f32;
    return declare(declaration);
}

Port InterfaceBuilder::declare_patch_result(const Declaration& declaration) {
    const Ty type = declaration.type;
    if (!type->is(TyKind::Tuple) || type->args.size() != 2) {
        return reject(declaration, "must be a pair: this invocation's vertex, and what belongs to the whole patch",
                      "return `(Vertex, QuadLevels)`, or put the levels in a struct with more of the patch's data");
    }
    ir::PrimitiveModes& modes = interface_.primitives;
    if (modes.output_vertices == 0) modes.output_vertices = modes.input_vertices;
    if (modes.output_vertices == 0) return {};
    Declaration patch = part_of(declaration, ".1", type->args[1], ir::Rate::Patch, 0);
    const Port vertex =
        declare_vertex(part_of(declaration, ".0", type->args[0], ir::Rate::Vertex, modes.output_vertices));
    patch.attributes = {};
    Port result{.type = type, .fields = {vertex, declare(patch)}};

    const auto has = [&](ir::Builtin levels) { return static_cast<bool>(find_builtin(levels, AddressSpace::Output)); };
    const bool has_levels =
        has(ir::Builtin::OuterLevels) && (has(ir::Builtin::InnerLevels) || modes.domain == ir::Domain::Isolines);
    if (is_valid_ && !has_levels) {
        report(declaration.span, "a tessellation control shader must return the levels of its patch")
            .help("the pair's second member is, or holds, `TriangleLevels`, `QuadLevels` or `IsolineLevels`");
    }
    interface_.invocation = find_builtin(ir::Builtin::InvocationIndex, AddressSpace::Input);
    if (!interface_.invocation) {
        interface_.invocation = add_builtin({"invocation", declaration.span, nullptr, {}, nullptr, AddressSpace::Input},
                                            ir::Builtin::InvocationIndex, ir::TypeTable::kU32);
    }
    return result;
}

/// SPIR-V has room for the levels of a quad, and the other domains use the first few.
Port InterfaceBuilder::declare_levels(Declaration declaration, const ir::BuiltinInfo& builtin, ir::TypeId type) {
    using ir::Domain;
    const auto is_floats = [&](uint32_t count) { return type == module_.types.array(ir::TypeTable::kF32, count); };
    const bool is_outer = builtin.builtin == ir::Builtin::OuterLevels;
    const Domain domain = is_floats(builtin.length)                                 ? Domain::Quads
                          : (is_outer ? is_floats(3) : type == ir::TypeTable::kF32) ? Domain::Triangles
                          : is_outer && is_floats(2)                                ? Domain::Isolines
                                                                                    : Domain::None;
    Domain& known = interface_.primitives.domain;
    if (domain == Domain::None || declaration.type->is(TyKind::Adt)) {
        return reject(declaration, format("cannot be `#[{}]`", builtin.attribute),
                      "use `TriangleLevels`, `QuadLevels` or `IsolineLevels`");
    }
    if (known != Domain::None && known != domain) {
        return reject(declaration, format("has the levels for {}, but the patch is divided into {}",
                                          ir::kDomainWords[static_cast<size_t>(domain)],
                                          ir::kDomainWords[static_cast<size_t>(known)]));
    }
    known = domain;
    declaration.rate = ir::Rate::Patch;
    const ir::TypeId whole = module_.types.array(ir::TypeTable::kF32, builtin.length);
    return {declaration.type, add_builtin(declaration, builtin.builtin, whole)};
}

bool InterfaceBuilder::accepts_output(const Declaration& declaration, Stage stage, bool is_mutable_view) {
    const Ty type = declaration.type;
    if (stage_ != stage) {
        reject(declaration, format("is the output of {}, not of {}", ir::describe(stage), ir::describe(stage_)));
    } else if (interface_.primitives.output != ir::Primitive::None) {
        reject(declaration, format("is a second output, and {} has only one", ir::describe(stage)));
    } else if (is_mutable_view ? !type->is_mutable_view() : type->is(TyKind::View)) {
        reject(declaration, is_mutable_view ? "must be taken as `&mut`" : "must be taken by value");
    } else {
        return true;
    }
    return false;
}

Port InterfaceBuilder::declare_stream(const Declaration& parameter) {
    if (!accepts_output(parameter, Stage::Geometry, true)) return {};
    const Ty stream = parameter.type->target();
    ir::PrimitiveModes& modes = interface_.primitives;
    const uint32_t corners = count_of(stream->args[0], parameter.span, "corners");
    if (corners > 3) return reject(parameter, "must be a stream of points, lines or triangles");
    modes.output = primitive_with(corners);
    modes.output_vertices = count_of(stream->args[2], parameter.span, "vertices");

    Declaration vertex = part_of(parameter, "", stream->args[1], ir::Rate::Vertex, 0);
    vertex.direction = AddressSpace::Output;
    interface_.vertex = declare_vertex(vertex);
    require_position(parameter.span);
    return {.type = parameter.type, .fixed = module_.zero(instantiator_.lower(stream, at(parameter.span)).type)};
}

Port InterfaceBuilder::declare_mesh(Declaration parameter) {
    if (!accepts_output(parameter, Stage::Mesh, false)) return {};
    const List<Ty> args = parameter.type->args;
    if (args[0]->scalar() != program_.types.u32 || (args[0]->is(TyKind::Vector) && args[0]->args[1]->bits() > 3))
        return reject(parameter, "must be a mesh of points, lines or triangles");
    const ir::TypeId indices = instantiator_.lower(args[0], at(parameter.span)).type;
    const uint32_t corners = module_.types.lanes(indices);
    ir::PrimitiveModes& modes = interface_.primitives;
    modes.output = primitive_with(corners);
    modes.output_vertices = count_of(args[2], parameter.span, "vertices");
    modes.output_primitives = count_of(args[3], parameter.span, "primitives");

    parameter.direction = AddressSpace::Output;
    interface_.vertex = declare_vertex(part_of(parameter, ".vertex", args[1], ir::Rate::Vertex, modes.output_vertices));
    require_position(parameter.span);

    parameter.attributes = {};
    constexpr ir::Builtin kIndices[] = {ir::Builtin::PointIndices, ir::Builtin::LineIndices,
                                        ir::Builtin::TriangleIndices};
    const Declaration list = part_of(parameter, ".indices", args[0], ir::Rate::Primitive, modes.output_primitives);
    interface_.indices = {args[0], add_builtin(list, kIndices[corners - 1], indices)};
    Declaration primitive = part_of(parameter, ".primitive", args[4], ir::Rate::Primitive, modes.output_primitives);
    interface_.primitive = declare(primitive);
    return {parameter.type};
}

Port InterfaceBuilder::declare_task_payload(const Declaration& declaration) {
    const Ty type = declaration.type;
    if (stage_ != Stage::Task && stage_ != Stage::Mesh) {
        return reject(declaration, format("is a task payload, which {} cannot have", ir::describe(stage_)));
    }
    if (interface_.task_payload) return reject(declaration, "is a second task payload", "put both in a struct");
    const bool is_task = stage_ == Stage::Task;
    if (!type->is(TyKind::View) || type->is_mutable_view() != is_task) {
        return reject(declaration, is_task ? "must be `&mut T`, since a task shader writes its payload"
                                           : "must be `&T`, since a mesh shader only reads the payload");
    }
    const LoweredType& contents = instantiator_.lower(type->target(), at(declaration.span));
    if (!contents.type || contents.is_unsized || contents.has_spec_length || module_.types[contents.type].has_pointer)
        return reject(declaration, "must hold plain data of a fixed size");
    interface_.task_payload = module_.add_global({.name = module_.names.intern(declaration.name),
                                                  .span = declaration.span,
                                                  .space = AddressSpace::TaskPayload,
                                                  .type = contents.type,
                                                  .is_read_only = !is_task});
    interface_.globals.push_back(interface_.task_payload);
    return {type, interface_.task_payload};
}

Port InterfaceBuilder::declare_mesh_groups(const Declaration& declaration) {
    const Ty type = declaration.type;
    if (type->scalar() == program_.types.u32 && (!type->is(TyKind::Vector) || type->args[1]->bits() < 4)) return {type};
    report(declaration.span, "a task shader must return how many mesh workgroups to start")
        .help("return a `u32`, `uvec2` or `uvec3`");
    return {};
}

bool InterfaceBuilder::accepts_builtin(const Declaration& declaration, const ir::BuiltinInfo& builtin) {
    const bool is_of_vertex = ir::is_per_vertex(builtin.builtin);
    const bool is_in_vertex = declaration.count != 0 && declaration.rate == ir::Rate::Vertex;
    const bool has_vertices = declaration.direction == AddressSpace::Input
                                  ? ir::stages::kReadsVertices.contains(stage_)
                                  : stage_ == Stage::TessControl || stage_ == Stage::Mesh;
    if (!has_vertices || is_of_vertex == is_in_vertex) return true;
    report(declaration.span, format("`#[{}]` {} a field of the vertex in {}", builtin.attribute,
                                    is_of_vertex ? "must be" : "cannot be", ir::describe(stage_)));
    return false;
}

bool InterfaceBuilder::settle_rate(Declaration& declaration) {
    const bool is_input = declaration.direction == AddressSpace::Input;
    if (!is_input || declaration.count != 0 || !ir::stages::kReadsVertices.contains(stage_)) return true;
    if (stage_ == Stage::TessEval && interface_.primitives.input_vertices != 0) {
        declaration.rate = ir::Rate::Patch;
        return true;
    }
    reject(declaration, format("cannot be an input of {}", ir::describe(stage_)),
           stage_ == Stage::TessEval
               ? "take the array of vertices first, and after it what belongs to the whole patch"
               : "the stage before passes one array of vertices: make this a field of the vertex");
    return false;
}

void InterfaceBuilder::read_per_primitive(Declaration& declaration, Span attribute) {
    if (stage_ == Stage::Fragment && declaration.direction == AddressSpace::Input)
        declaration.rate = ir::Rate::Primitive;
    if (declaration.rate == ir::Rate::Primitive) return;
    report(attribute, "`#[per_primitive]` is for a fragment shader's inputs, and a mesh's attributes of primitives");
}

void InterfaceBuilder::require_primitives(Span span) {
    const ir::PrimitiveModes& modes = interface_.primitives;
    if (ir::stages::kReadsVertices.contains(stage_) && modes.input_vertices == 0) {
        report(span, format("{} must take the vertices of its {}", ir::describe(stage_),
                            stage_ == Stage::Geometry ? "primitive" : "patch"))
            .help("add a parameter such as `corners: [Vertex; 3]`");
    } else if (stage_ == Stage::Geometry && modes.output == ir::Primitive::None) {
        report(span, "a geometry shader must take the stream that it writes")
            .help("add a parameter such as `out: &mut TriangleStream<Vertex, 3>`");
    } else if (stage_ == Stage::Mesh && modes.output == ir::Primitive::None) {
        report(span, "a mesh shader must take the mesh that it writes")
            .help("add a parameter such as `out: TriangleMesh<Vertex, 64, 124>`");
    }
}

}  // namespace umber::lower
