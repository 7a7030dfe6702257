#include "passes/legalize/views/view_errors.h"

#include "passes/check/call_chain.h"
#include "passes/codes.h"

namespace umber::passes::views {

using namespace ir;

void ViewErrors::chosen_at_run_time(Span span, Target first, Target second) {
    const bool is_handle =
        first.kind != Target::Kind::Variable && module_.globals[GlobalId(first.root)].space == AddressSpace::Handle;
    const bool is_scene = is_handle && module_.types[module_.contents_of(module_.globals[GlobalId(first.root)])].kind ==
                                           TypeKind::AccelerationStructure;
    const char* subject = is_scene ? "an acceleration structure" : is_handle ? "a texture or sampler" : "a view";
    const Origin one = origin(first);
    const Origin other = origin(second);
    Diagnostic& error = report(kViewChosenAtRunTime, span, format("{} is chosen at run time", subject));
    error.label(format("this may be {} or {}", one.text, one.text == other.text ? "another" : other.text));
    if (one.span && one.span != other.span) error.label(one.span, format("{} is here", one.text));
    if (other.span && one.span != other.span) error.label(other.span, format("{} is here", other.text));
    error.note(
        "a GPU must know which variable or resource is meant when the shader is compiled; only indices may vary");
    error.help(is_handle
                   ? format("move the use into each branch, or choose an index into an array of them, such as `&[{}]`",
                            is_scene ? "AccelerationStructure" : "Texture2d")
                   : "choose an index into one array instead, or move the use into each branch");
    if (!is_handle) error.help("if the view is only read, choose between values: `*a`, or `.copied().unwrap_or(0)`");
}

void ViewErrors::outlives_variable(Span span, Target target, bool is_returned) {
    const Origin variable = origin(target);
    const std::string_view function =
        module_.names.text(module_.functions[program_.instances[stack_.back().instance].function].name);
    Diagnostic& error = report(kViewOutlivesVariable, span,
                               is_returned ? "cannot return a view of a local variable, which it would outlive"
                                           : "cannot store a view of a local variable where it would outlive it");
    error.label(format("a view of {} leaves `{}` here", variable.text, function));
    if (variable.span) error.label(variable.span, format("{} ends when `{}` returns", variable.text, function));
    error.help("hand over the value itself, or let the caller declare the variable and pass a view of it");
}

void ViewErrors::overlaps(Span span, Target target) {
    const Origin variable = origin(target);
    Diagnostic& error = report(kOverlappingViews, span,
                               "cannot borrow a local variable twice: a `&mut` view overlaps another view passed to "
                               "the same call");
    error.label(format("both views may reach {}", variable.text));
    if (variable.span) error.label(variable.span, "the local variable is here");
    error.help("copy one of the values into a variable first, or pass one view and two indices");
}

void ViewErrors::too_much_work(Span span) {
    report(kTooManySpecializations, span, "too many combinations of views to compile")
        .label("the limit is reached here")
        .note("a function is compiled once for each combination of variables and fields that its views point into")
        .help("pass values or indices where many different views are passed now");
}

ViewErrors::Origin ViewErrors::origin(Target target) const {
    Symbol name;
    Span span;
    if (target.kind != Target::Kind::Variable) {
        const Global& global = module_.globals[GlobalId(target.root)];
        if (global.space != AddressSpace::Constant) name = global.name;
        span = global.span;
    } else {
        auto frame = stack_.rbegin();
        while (!program_.instances[frame->instance].is_own(target)) {
            ++frame;
            target.root = program_.instances[frame->instance].calls.find(frame->at.index)->lent[target.root];
        }
        const Instance& owner = program_.instances[frame->instance];
        const Body& body = module_.functions[owner.function].body;
        name = body[owner.variables[target.root].declaration].name();
        span = body.spans[owner.variables[target.root].declaration];
    }
    std::string text(module_.names.text(name));
    if (text.empty()) return {span, target.kind == Target::Kind::Global ? "a constant" : "a temporary"};
    for (const Path& path : program_.paths.steps(target.path)) {
        if (path.step == Path::kAddress) continue;
        const List<Field> fields = module_.types[program_.paths[path.parent].type].fields;
        text += path.step == Path::kElement ? "[_]" : format(".{}", module_.names.text(fields[path.step].name));
    }
    return {span, format("`{}`", text)};
}

Diagnostic& ViewErrors::report(DiagnosticCode code, Span span, std::string message) {
    Diagnostic& error = diagnostics_.report(code, span, std::move(message));
    for (auto frame = stack_.rbegin() + 1; frame != stack_.rend() && error.chain.size() < kMaxChainLength; ++frame) {
        add_call(error, module_, program_.instances[frame->instance].function, frame->at);
    }
    return error;
}

}  // namespace umber::passes::views
