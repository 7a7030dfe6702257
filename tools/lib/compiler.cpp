#include "tools/lib/compiler.h"

#include "tools/lib/codes.h"
#include "tools/lib/compilation.h"
#include "tools/lib/general_program.h"
#include "tools/lib/large_stack.h"
#include "tools/lib/messages.h"

namespace umber {
namespace {

/// For when a compilation could not start, or could not describe its own failure.
CompileResult breakdown(Status status, const CompileOptions& options) noexcept {
    CompileResult result{.status = status};
    try {
        const Diagnostic diagnostic =
            status == Status::OutOfMemory
                ? Diagnostic{.code = codes::kOutOfMemory, .message = "out of memory"}
                : Diagnostic{.code = codes::kInternalError, .message = "internal compiler error"};
        add_message(diagnostic, SourceMap(), options, result);
    } catch (const std::bad_alloc&) {
        result.status = Status::OutOfMemory;
    }
    return result;
}

CompileResult run_on(LargeStacks& stacks, const CompileOptions& options,
                     const std::function<CompileResult()>& work) noexcept {
    try {
        CompileResult result;
        stacks.run([&] { result = work(); });
        return result;
    } catch (const std::bad_alloc&) {
        return breakdown(Status::OutOfMemory, options);
    } catch (...) {
        return breakdown(Status::InternalError, options);
    }
}

}  // namespace

CompileResult Compiler::compile(const Source& source, const CompileOptions& options) const noexcept {
    return run_on(stacks_, options, [&] { return Compilation(source, options).run(); });
}

CompileResult Compiler::specialize(const GeneralProgram& program,
                                   const std::vector<FieldValue>& fields) const noexcept {
    return run_on(stacks_, program.options, [&] { return Compilation(program, fields).run(); });
}

const char* version() { return UMBER_VERSION; }

}  // namespace umber
