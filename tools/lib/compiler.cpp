#include "tools/lib/compiler.h"

#include "tools/lib/codes.h"
#include "tools/lib/compilation.h"
#include "tools/lib/general_program.h"
#include "tools/lib/large_stack.h"
#include "tools/lib/loaded_module.h"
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

/// A template, since even making a `std::function` may run out of memory.
template <class Work>
CompileResult run_on(LargeStacks& stacks, const CompileOptions& options, const Work& work) noexcept {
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

LoadResult Compiler::load(const Source& source, const CompileOptions& options) const noexcept {
    LoadResult loaded;
    loaded.report = run_on(stacks_, options, [&] {
        const auto module = std::make_shared<LoadedModule>();
        CompileResult report = Compilation(source, options).load(*module);
        if (report.ok()) loaded.module = module;
        return report;
    });
    return loaded;
}

CompileResult Compiler::instantiate(const LoadedModule& module, const CompileOptions& options) const noexcept {
    return run_on(stacks_, options, [&] {
        CompileOptions own = options;
        own.include_folders = module.include_folders;
        own.read_file = module.read_file;
        return Compilation(module.source, own, &module).run();
    });
}

const char* version() { return UMBER_VERSION; }

}  // namespace umber
