// Compilers and modules.
#include "tools/lib/api/handles.h"

namespace umber::api {
namespace {

/// Without `text`, the source is the file at `path`.
Source source_of(const char* path, std::optional<std::string_view> text) {
    Source source{path};
    if (text) source.text.emplace(*text);
    return source;
}

UmberStatus compile(const UmberCompiler* handle, const char* path, std::optional<std::string_view> text,
                    const UmberOptions* options, UmberResult** result) {
    if (!clear(result) || handle == nullptr || path == nullptr) return UMBER_ERROR_INVALID_ARGUMENT;
    return guarded([&] {
        const std::shared_ptr<const Compiler> compiler = handle->compiler;
        return hand_over(compiler, compiler->compile(source_of(path, text), options_of(options)), result);
    });
}

UmberStatus load(const UmberCompiler* handle, const char* path, std::optional<std::string_view> text,
                 const UmberOptions* options, UmberModule** module, UmberResult** result) {
    clear(result);
    if (!clear(module) || handle == nullptr || path == nullptr) return UMBER_ERROR_INVALID_ARGUMENT;
    return guarded([&] {
        const CompileOptions own = options_of(options);
        auto made = std::make_unique<UmberModule>(UmberModule{handle->compiler, nullptr, own.definitions});
        LoadResult loaded = made->compiler->load(source_of(path, text), own);
        const UmberStatus status = to_c(loaded.report.status);
        if (result != nullptr) hand_over(made->compiler, std::move(loaded.report), result);
        made->module = std::move(loaded.module);
        if (status == UMBER_SUCCESS) *module = made.release();
        return status;
    });
}

}  // namespace
}  // namespace umber::api

namespace api = umber::api;

const char* umber_version() { return umber::version(); }

const char* umber_status_text(UmberStatus status) {
    constexpr const char* kTexts[] = {"success",   "the program has errors", "invalid argument", "unsupported",
                                      "no device", "out of memory",          "internal error",   "a callback failed"};
    const uint32_t number = api::number_in(status);
    return number < std::size(kTexts) ? kTexts[number] : "";
}

UmberStatus umber_compiler_create(UmberCompiler** compiler) {
    if (!api::clear(compiler)) return UMBER_ERROR_INVALID_ARGUMENT;
    return api::guarded([&] {
        *compiler = new UmberCompiler{std::make_shared<umber::Compiler>()};
        return UMBER_SUCCESS;
    });
}

void umber_compiler_destroy(UmberCompiler* compiler) { delete compiler; }

UmberStatus umber_compile_file(const UmberCompiler* compiler, const char* path, const UmberOptions* options,
                               UmberResult** result) {
    return api::compile(compiler, path, std::nullopt, options, result);
}

UmberStatus umber_compile_text(const UmberCompiler* compiler, const char* path, const char* text, size_t size,
                               const UmberOptions* options, UmberResult** result) {
    if (!api::is_text(text, size)) return api::compile(nullptr, path, std::nullopt, options, result);
    return api::compile(compiler, path, api::view_of(text, size), options, result);
}

UmberStatus umber_module_load_file(const UmberCompiler* compiler, const char* path, const UmberOptions* options,
                                   UmberModule** module, UmberResult** result) {
    return api::load(compiler, path, std::nullopt, options, module, result);
}

UmberStatus umber_module_load_text(const UmberCompiler* compiler, const char* path, const char* text, size_t size,
                                   const UmberOptions* options, UmberModule** module, UmberResult** result) {
    if (!api::is_text(text, size)) return api::load(nullptr, path, std::nullopt, options, module, result);
    return api::load(compiler, path, api::view_of(text, size), options, module, result);
}

void umber_module_destroy(UmberModule* module) {
    if (module == nullptr) return;
    // Macros nest, and so does freeing them. Without memory for a large stack, the caller's has to do.
    api::guarded([&] {
        module->compiler->stacks().run([&] { module->module.reset(); });
        return UMBER_SUCCESS;
    });
    delete module;
}

UmberStatus umber_module_instantiate(const UmberModule* module, const UmberOptions* options, UmberResult** result) {
    if (!api::clear(result) || module == nullptr) return UMBER_ERROR_INVALID_ARGUMENT;
    return api::guarded([&] {
        // A callback may destroy the handle.
        const std::shared_ptr<const umber::Compiler> compiler = module->compiler;
        const std::shared_ptr<const umber::LoadedModule> loaded = module->module;
        umber::CompileOptions own = api::options_of(options);
        own.definitions.insert(own.definitions.begin(), module->definitions.begin(), module->definitions.end());
        return api::hand_over(compiler, compiler->instantiate(*loaded, own), result);
    });
}
