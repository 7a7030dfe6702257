// Every function that may report gets the invocation as one more parameter. A function of the standard library gets a
// second: it numbers its sites from zero, and each call from the user's code sets that many aside and passes the
// first. That is how one copy of `unwrap` reports at each line that calls it.
#include "passes/legalize/checks/report_faults.h"

#include <algorithm>

#include "ir/rewriter.h"
#include "passes/analysis/call_graph.h"
#include "passes/codes.h"
#include "passes/legalize/checks/conditions.h"
#include "passes/legalize/checks/report_writer.h"

namespace umber::passes {

using namespace ir;
using report::Kind;

namespace {

struct Reporting {
    bool takes_invocation = false;
    bool is_in_library = false;
    std::vector<ReportSite> library_sites;
};

/// What all functions are rewritten with.
struct Context {
    Module& module;
    const ReportOptions& options;
    ReportWriter writer;
    IdVector<FunctionId, Reporting> functions;
    std::vector<ReportSite> sites;
};

/// The template that shows a scalar or vector of integers.
std::string placeholder(const TypeTable& types, TypeId type) {
    const Type& scalar = types[types.scalar_of(type)];
    const std::string one = format("{{{}{}}}", scalar.kind == TypeKind::Signed ? 'i' : 'u', scalar.bits);
    std::string all = one;
    for (uint32_t lane = 1; lane < types.lanes(type); ++lane) all += ", " + one;
    return types.lanes(type) == 1 ? all : "(" + all + ")";
}

class FunctionReporter {
public:
    FunctionReporter(Context& context, FunctionId id, const Body& body)
        : context_(context),
          module_(context.module),
          own_(context.functions[id]),
          sites_(own_.is_in_library ? own_.library_sites : context.sites),
          body_(body),
          builder_(module_),
          rewriter_(builder_, body) {}

    /// Sets `takes_invocation`. Without that, the result is of no use.
    Body run() {
        InstId id = rewriter_.first();
        for (; id && body_[id].op == Op::Param; id = rewriter_.next(id)) rewriter_.copy(id);
        invocation_ = builder_.param(context_.writer.invocation_type(), module_.names.intern("invocation"));
        first_site_ = own_.is_in_library ? builder_.param(TypeTable::kU32, module_.names.intern("first_site"))
                                         : Value(module_.u32(0));
        for (; id; id = rewriter_.next(id)) rewrite(id);
        return builder_.finish();
    }

private:
    void rewrite(InstId id) {
        const Inst& inst = body_[id];
        const Values operands = rewriter_.map_operands(id);
        if (!operands.empty() && !is_pointer_step(inst.op)) check_address(operands[0]);
        switch (inst.op) {
            case Op::Print: return report_unless(module_.boolean(false), Kind::Print, inst.name(), operands);
            case Op::Assert: return check_assertion(inst, operands);
            case Op::CheckIndex: last_checked_index_ = operands[0]; return check_index(operands[0], operands[1]);
            case Op::Call: return call(id, operands);
            case Op::ElementPointer:
            case Op::ExtractLane:
                if (context_.options.reports_accesses && operands[1] != last_checked_index_) {
                    check_index(operands[1], inst.op == Op::ElementPointer
                                                 ? length_behind(builder_, operands[0])
                                                 : module_.u32(module_.types.lanes(builder_.type_of(operands[0]))));
                }
                break;
            default:
                if (is_integer_division(module_, inst)) check_division(operands[0], operands[1]);
                if (is_texel_access(inst.op)) check_texel(image_operands(module_, body_, inst), operands);
                break;
        }
        rewriter_.copy(id);
    }

    void check_assertion(const Inst& inst, List<Value> operands) {
        const bool has_message = !module_.names.text(inst.name()).empty();
        report_unless(operands[0], Kind::Assert, has_message ? inst.name() : module_.names.intern("assertion failed"),
                      operands.subspan(1));
    }

    void check_index(Value index, Value length) {
        check(builder_.binary(Op::Less, index, length), Kind::Index,
              "index {u32} is out of range for a length of {u32}", {index, length});
    }

    void check_address(Value pointer) {
        const std::optional<AddressBounds> bounds = address_bounds(builder_, pointer);
        if (!bounds) return;
        check(bounds->is_not_null, Kind::Pointer, "the pointer is null", {});
        check(bounds->is_aligned, Kind::Pointer, format("the pointer is not aligned to {} bytes", bounds->alignment),
              {});
    }

    void check_division(Value dividend, Value divisor) {
        const auto in_no_lane = [&](Value lanes) { return builder_.unary(Op::Not, builder_.unary(Op::Any, lanes)); };
        const std::string values = format("{0} / {0}", shown(divisor));
        check(in_no_lane(is_zero_divisor(builder_, divisor)), Kind::Division, "division by zero: " + values,
              {dividend, divisor});
        check(in_no_lane(overflows_division(builder_, dividend, divisor)), Kind::Division,
              "the division overflows: " + values, {dividend, divisor});
    }

    void check_texel(const ImageOperands& at, List<Value> operands) {
        const TexelBounds bounds = texel_bounds(builder_, at, operands);
        if (bounds.part != 0) {
            check(bounds.has_part, Kind::Texel,
                  at.level != 0 ? "level {u32} is out of range for a texture with {u32}"
                                : "sample {u32} is out of range for a texel with {u32}",
                  {operands[bounds.part], bounds.part_count});
        }
        check(builder_.binary(Op::Or, bounds.is_inside, builder_.unary(Op::Not, bounds.has_part)), Kind::Texel,
              format("texel {} is out of range for a size of {}", shown(operands[1]), shown(bounds.size)),
              {operands[1], bounds.size});
    }

    std::string shown(Value value) const { return placeholder(module_.types, builder_.type_of(value)); }

    /// The values may be vectors.
    void check(Value is_good, Kind kind, std::string_view message, const Values& values) {
        report_unless(is_good, kind, module_.names.intern(message), values);
    }

    void report_unless(Value is_good, Kind kind, Symbol message, List<Value> values) {
        if (module_.known_bits(is_good) == 1) return;
        builder_.begin_if(builder_.unary(Op::Not, is_good));
        Values scalars;
        for (const Value value : values) {
            const uint32_t lanes = module_.types.lanes(builder_.type_of(value));
            for (uint32_t lane = 0; lane < lanes; ++lane) {
                scalars.push_back(lanes == 1 ? value : builder_.extract(value, lane));
            }
        }
        context_.writer.write(builder_, kind, invocation_, site(size32(sites_)), scalars);
        builder_.end();
        sites_.push_back({kind, message, builder_.span()});
        own_.takes_invocation = true;
    }

    Value site(uint32_t number) { return builder_.binary(Op::Add, first_site_, module_.u32(number)); }

    void call(InstId id, Values arguments) {
        const FunctionId callee = body_[id].callee();
        if (context_.functions[callee].takes_invocation) {
            own_.takes_invocation = true;
            arguments.push_back(invocation_);
            if (context_.functions[callee].is_in_library) arguments.push_back(site(set_sites_aside(callee)));
        }
        rewriter_.replace(id, builder_.call(callee, arguments));
    }

    /// Within the library, all calls of a function come from the same line of the user's, and so share their sites.
    uint32_t set_sites_aside(FunctionId callee) {
        if (const uint32_t* known = shared_sites_.find(callee.index)) return *known;
        const uint32_t first = size32(sites_);
        if (own_.is_in_library) shared_sites_[callee.index] = first;
        for (ReportSite inner : context_.functions[callee].library_sites) {
            inner.call = builder_.span();
            inner.callee = module_.functions[callee].name;
            sites_.push_back(inner);
        }
        return first;
    }

    Context& context_;
    Module& module_;
    Reporting& own_;
    std::vector<ReportSite>& sites_;
    const Body& body_;
    Builder builder_;
    Rewriter rewriter_;
    Value invocation_;
    Value first_site_;
    Value last_checked_index_;
    WordMap<uint32_t> shared_sites_;
};

void report_in(Context& context, FunctionId id) {
    // Moved out, because the module's functions grow meanwhile.
    Body source = std::move(context.module.functions[id].body);
    Body body = FunctionReporter(context, id, source).run();
    Function& function = context.module.functions[id];
    const Reporting& reporting = context.functions[id];
    function.body = std::move(reporting.takes_invocation ? body : source);
    if (!reporting.takes_invocation) return;
    function.params.push_back(context.writer.invocation_type());
    if (reporting.is_in_library) function.params.push_back(TypeTable::kU32);
}

void pass_invocation(Context& context, EntryPoint& entry) {
    Module& module = context.module;
    Function outer{.name = module.functions[entry.function].name, .span = module.functions[entry.function].span};
    Builder builder(module);
    builder.set_span(outer.span);
    builder.call(entry.function, Values{context.writer.invocation(builder, entry)});
    outer.body = builder.finish();
    entry.function = module.functions.push(std::move(outer));
}

}  // namespace

void check_report_binding(const Module& module, report::Binding binding, Diagnostics& diagnostics) {
    for (const EntryPoint& entry : module.entry_points) {
        for (const GlobalId id : entry.interface) {
            const Global& global = module.globals[id];
            const bool is_bound = global.space == AddressSpace::Storage || global.space == AddressSpace::Uniform ||
                                  global.space == AddressSpace::Handle;
            if (!is_bound || global.set != binding.set || global.binding != binding.binding) continue;
            diagnostics
                .report(kReportBindingTaken, global.span, "`{}` is at set {}, binding {}, where a debug build reports",
                        module.names.text(global.name), binding.set, binding.binding)
                .help("move the report buffer with `--report-binding SET,BINDING`");
        }
    }
}

std::vector<ReportSite> report_faults(Module& module, const ReportOptions& options) {
    Context context{
        module, options, {module, options.binding}, IdVector<FunctionId, Reporting>(module.functions.size())};
    for (const FunctionId id : module.functions.ids()) {
        context.functions[id].is_in_library = options.sources->is_in_library(module.functions[id].span);
    }
    // Nothing calls an entry point, so it has no caller's line to report at.
    for (const EntryPoint& entry : module.entry_points) context.functions[entry.function].is_in_library = false;

    for (const FunctionId id : callees_first(module)) report_in(context, id);
    for (EntryPoint& entry : module.entry_points) {
        if (context.functions[entry.function].takes_invocation) pass_invocation(context, entry);
    }
    return std::move(context.sites);
}

}  // namespace umber::passes
