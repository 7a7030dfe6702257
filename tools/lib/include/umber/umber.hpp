// Umber's compiler for C++17, as a thin layer over umber.h, which documents each call.
//
//     umber::Compiler compiler;
//     umber::Result result = compiler.compile_file("sort.umb", umber::Options().entry("sort<f32, 256>"));
//     if (result) upload(result.spirv());
//     else std::cerr << result.log();
//
// It throws nothing of its own, and builds without exceptions. A call that fails makes a `Result` that says so.
#ifndef UMBER_UMBER_HPP
#define UMBER_UMBER_HPP

#include <umber/umber.h>

#include <charconv>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace umber {
// It keeps these names apart from the library's own in a static link.
inline namespace v1 {

using Status = UmberStatus;
using Diagnostic = UmberDiagnostic;
using Dependency = UmberDependency;
using Output = UmberOutput;
using EntryPoint = UmberEntryPoint;
using Resource = UmberResource;
using Dump = UmberDump;

inline std::string_view version() { return umber_version(); }

/// A view of items that a `Result` owns.
template <class T>
class Span {
public:
    Span() = default;
    Span(const T* data, size_t size) : data_(data), size_(size) {}

    const T* data() const { return data_; }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    const T* begin() const { return data_; }
    const T* end() const { return data_ + size_; }
    const T& operator[](size_t index) const { return data_[index]; }

private:
    const T* data_ = nullptr;
    size_t size_ = 0;
};

/// As `Span`, for structs that may grow and so form no array.
template <class T, class Owner>
class Items {
public:
    using Getter = const T* (*)(const Owner*, size_t);

    class Iterator {
    public:
        // NOLINTBEGIN(readability-identifier-naming)
        using iterator_category = std::forward_iterator_tag;
        using value_type = T;
        using difference_type = ptrdiff_t;
        using pointer = const T*;
        using reference = const T&;
        // NOLINTEND(readability-identifier-naming)

        Iterator() = default;
        Iterator(const Owner* owner, Getter getter, size_t index) : owner_(owner), getter_(getter), index_(index) {}

        const T& operator*() const { return *getter_(owner_, index_); }
        const T* operator->() const { return getter_(owner_, index_); }
        Iterator& operator++() {
            ++index_;
            return *this;
        }
        Iterator operator++(int) { return {owner_, getter_, index_++}; }
        bool operator==(const Iterator& other) const { return index_ == other.index_; }
        bool operator!=(const Iterator& other) const { return index_ != other.index_; }

    private:
        const Owner* owner_ = nullptr;
        Getter getter_ = nullptr;
        size_t index_ = 0;
    };

    Items(const Owner* owner, Getter getter, size_t size) : owner_(owner), getter_(getter), size_(size) {}

    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    Iterator begin() const { return {owner_, getter_, 0}; }
    Iterator end() const { return {owner_, getter_, size_}; }
    const T& operator[](size_t index) const { return *getter_(owner_, index); }

private:
    const Owner* owner_;
    Getter getter_;
    size_t size_;
};

inline Items<EntryPoint, Output> entry_points(const Output& output) {
    return {&output, [](const Output* owner, size_t at) { return owner->entry_points[at]; }, output.entry_point_count};
}

inline Items<Resource, EntryPoint> resources(const EntryPoint& entry) {
    return {&entry, [](const EntryPoint* owner, size_t at) { return owner->resources[at]; }, entry.resource_count};
}

namespace detail {

template <class T>
using IfNumber = std::enable_if_t<std::is_arithmetic_v<T>>;

/// As a literal, whatever the locale.
template <class Number>
std::string to_text(Number number) {
    if constexpr (std::is_same_v<Number, bool>) {
        return number ? "true" : "false";
    } else {
        char digits[64];
        std::string text(digits, std::to_chars(digits, std::end(digits), number).ptr);
        if (std::is_floating_point_v<Number> && text.find_first_of(".en") == text.npos) text += ".0";
        return text;
    }
}

}  // namespace detail

/// A value for a field of push constants or a uniform buffer, or for all of one.
class FieldValue {
public:
    /// As `--set` takes it.
    FieldValue(std::string path, std::string text) : path_(std::move(path)), value_(std::move(text)) {}
    /// A number or a `bool`, which is read as the field's type.
    template <class Number, class = detail::IfNumber<Number>>
    FieldValue(std::string path, Number number) : FieldValue(std::move(path), detail::to_text(number)) {}

    /// By the bytes that the block would hold there.
    static FieldValue bytes(std::string path, const void* data, size_t size) {
        FieldValue field(std::move(path), data != nullptr ? std::string(static_cast<const char*>(data), size) : "");
        field.is_text_ = false;
        return field;
    }
    template <class T>
    static FieldValue bytes(std::string path, const T& value) {
        static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
        if constexpr (std::is_same_v<T, bool>) return bytes(std::move(path), uint32_t{value});
        return bytes(std::move(path), &value, sizeof(T));
    }

    UmberFieldValue get() const {
        if (is_text_) return {path_.c_str(), value_.c_str(), nullptr, 0};
        return {path_.c_str(), nullptr, value_.data(), value_.size()};
    }

private:
    std::string path_;
    std::string value_;
    bool is_text_ = true;
};

namespace detail {

inline std::vector<UmberFieldValue> to_c(const std::vector<FieldValue>& fields) {
    std::vector<UmberFieldValue> values;
    values.reserve(fields.size());
    for (const FieldValue& field : fields) values.push_back(field.get());
    return values;
}

template <auto Destroy>
struct Destroyer {
    template <class T>
    void operator()(T* handle) const {
        Destroy(handle);
    }
};

template <class T, auto Destroy>
using Handle = std::unique_ptr<T, Destroyer<Destroy>>;

}  // namespace detail

class Result {
public:
    /// Takes over `handle`, which may be null, from the call that returned `status`.
    explicit Result(Status status = UMBER_ERROR_INVALID_ARGUMENT, UmberResult* handle = nullptr)
        : status_(status), handle_(handle) {}

    Status status() const { return status_; }
    explicit operator bool() const { return status_ == UMBER_SUCCESS; }
    std::string_view log() const { return handle_ ? umber_result_log(get()) : umber_status_text(status_); }

    Items<Diagnostic, UmberResult> diagnostics() const {
        return {get(), umber_result_diagnostic, umber_result_diagnostic_count(get())};
    }
    Items<Dependency, UmberResult> dependencies() const {
        return {get(), umber_result_dependency, umber_result_dependency_count(get())};
    }
    Items<Output, UmberResult> outputs() const {
        return {get(), umber_result_output, umber_result_output_count(get())};
    }
    Items<Dump, UmberResult> dumps() const { return {get(), umber_result_dump, umber_result_dump_count(get())}; }

    // Each of these is empty if the result has no such thing.
    std::string_view bytes(size_t output = 0) const {
        const Output* found = umber_result_output(get(), output);
        return found != nullptr ? std::string_view(static_cast<const char*>(found->data), found->size) : "";
    }
    Span<uint32_t> spirv(size_t output = 0) const {
        const Output* found = umber_result_output(get(), output);
        if (found == nullptr || found->size < 4 || found->size % 4 != 0) return {};
        const auto* words = static_cast<const uint32_t*>(found->data);
        return words[0] == 0x07230203 ? Span<uint32_t>(words, found->size / 4) : Span<uint32_t>();
    }
    std::string_view reflection() const { return document(UMBER_DOCUMENT_REFLECTION); }
    std::string_view host_cpp() const { return document(UMBER_DOCUMENT_HOST_CPP); }
    std::string_view host_rust() const { return document(UMBER_DOCUMENT_HOST_RUST); }
    std::string_view report_table() const { return document(UMBER_DOCUMENT_REPORT_TABLE); }

    /// For a result that had `UMBER_FLAG_SPECIALIZABLE`. Any number of threads may do this at once.
    Result specialize(const std::vector<FieldValue>& fields) const {
        if (status_ != UMBER_SUCCESS) return Result(status_);
        const std::vector<UmberFieldValue> values = detail::to_c(fields);
        UmberResult* result = nullptr;
        const Status status = umber_result_specialize(get(), values.data(), values.size(), &result);
        return Result(status, result);
    }

    uint64_t interface_hash() const { return umber_result_interface_hash(get()); }
    const UmberResult* get() const { return handle_.get(); }

private:
    std::string_view document(UmberDocument which) const {
        const char* text = "";
        size_t size = 0;
        umber_result_document(get(), which, &text, &size);
        return {text, size};
    }

    Status status_;
    detail::Handle<UmberResult, umber_result_destroy> handle_;
};

/// Checks the entry points of the results against each other, as the stages of one draw.
template <class... Results>
Result link(const Result& first, const Results&... others) {
    const UmberResult* const results[] = {first.get(), others.get()...};
    UmberResult* report = nullptr;
    const Status status = umber_link(results, 1 + sizeof...(others), &report);
    return Result(status, report);
}

/// The setters chain. The first to fail is remembered, and fails whatever the options are then used for.
class Options {
public:
    /// Gives a file's text, or nothing if there is no such file.
    using ReadFile = std::function<std::optional<std::string>(const std::string& path)>;
    using OnPassTime = std::function<void(std::string_view pass, double seconds)>;

    Options() {
        UmberOptions* made = nullptr;
        status_ = umber_options_create(&made);
        handle_.reset(made);
    }
    Options(const Options& other) : status_(other.status_), callbacks_(other.callbacks_) {
        UmberOptions* made = nullptr;
        note(umber_options_clone(other.get(), &made));
        handle_.reset(made);
    }
    Options(Options&&) noexcept = default;
    Options& operator=(Options other) noexcept {
        status_ = other.status_;
        callbacks_ = std::move(other.callbacks_);
        handle_ = std::move(other.handle_);
        return *this;
    }
    ~Options() = default;

    Options& entry(const std::string& name) { return note(umber_options_set_entry(get(), name.c_str())); }
    Options& define(const std::string& name, const std::string& value = "true") {
        return note(umber_options_define(get(), name.c_str(), value.c_str()));
    }
    template <class Number, class = detail::IfNumber<Number>>
    Options& define(const std::string& name, Number number) {
        return define(name, detail::to_text(number));
    }
    Options& undefine(const std::string& name) { return note(umber_options_define(get(), name.c_str(), nullptr)); }
    Options& snippet(const std::string& name, std::string_view text) {
        return note(umber_options_add_snippet(get(), name.c_str(), text.data(), text.size()));
    }
    Options& include_folder(const std::string& folder) {
        return note(umber_options_add_include_folder(get(), folder.c_str()));
    }
    Options& specialize(const FieldValue& field) {
        const UmberFieldValue value = field.get();
        return note(umber_options_specialize(get(), &value));
    }
    Options& flag(UmberFlag which, bool value = true) { return note(umber_options_set_flag(get(), which, value)); }
    Options& target(UmberTarget which) { return note(umber_options_set_target(get(), which)); }
    Options& target_env(UmberTargetEnv env) { return note(umber_options_set_target_env(get(), env)); }
    Options& checks(UmberChecks mode) { return note(umber_options_set_checks(get(), mode)); }
    Options& report_binding(uint32_t set, uint32_t binding) {
        return note(umber_options_set_report_binding(get(), set, binding));
    }
    Options& log_format(UmberLogFormat format) { return note(umber_options_set_log_format(get(), format)); }
    Options& host_name(const std::string& name) { return note(umber_options_set_host_name(get(), name.c_str())); }
    Options& language_version(uint32_t number) { return note(umber_options_set_language_version(get(), number)); }
    Options& slot(const std::string& resource, uint32_t index) { return slot(resource, UMBER_OWN_SPACE, index); }
    Options& slot(const std::string& resource, uint32_t space, uint32_t index) {
        return note(umber_options_set_slot(get(), resource.c_str(), space, index));
    }

    Options& read_file(ReadFile read) {
        callbacks_.read_file = std::make_shared<ReadFile>(std::move(read));
        if (!*callbacks_.read_file) return note(umber_options_set_read_file(get(), nullptr, nullptr));
        const auto call = [](void* user, const char* path, UmberFile* file) {
            const std::optional<std::string> text = (*static_cast<ReadFile*>(user))(path);
            return text ? umber_file_set_text(file, text->data(), text->size()) : UMBER_SUCCESS;
        };
        return note(umber_options_set_read_file(get(), call, callbacks_.read_file.get()));
    }
    Options& on_pass_time(OnPassTime tell) {
        callbacks_.on_pass_time = std::make_shared<OnPassTime>(std::move(tell));
        if (!*callbacks_.on_pass_time) return note(umber_options_set_on_pass_time(get(), nullptr, nullptr));
        const auto call = [](void* user, const char* pass, double seconds) {
            (*static_cast<OnPassTime*>(user))(pass, seconds);
        };
        return note(umber_options_set_on_pass_time(get(), call, callbacks_.on_pass_time.get()));
    }

    Status status() const { return status_; }
    // For the C functions of other headers.
    UmberOptions* get() { return handle_.get(); }
    const UmberOptions* get() const { return handle_.get(); }
    Options& note(Status outcome) {
        if (status_ == UMBER_SUCCESS) status_ = outcome;
        return *this;
    }
    /// Gives a `user` pointer that is good for as long as these options and their copies.
    template <class Callback>
    Callback* keep(Callback callback) {
        const auto kept = std::make_shared<Callback>(std::move(callback));
        callbacks_.others.push_back(kept);
        return kept.get();
    }

private:
    friend class Compiler;

    struct Callbacks {
        std::shared_ptr<ReadFile> read_file;
        std::shared_ptr<OnPassTime> on_pass_time;
        std::vector<std::shared_ptr<void>> others;
    };

    Status status_ = UMBER_SUCCESS;
    Callbacks callbacks_;
    detail::Handle<UmberOptions, umber_options_destroy> handle_;
};

/// A source that has been read and checked. Any number of threads may instantiate it at once.
class Module {
public:
    Module() = default;

    explicit operator bool() const { return handle_ != nullptr; }
    /// Loading's status, diagnostics and dependencies.
    const Result& report() const { return report_; }

    Result instantiate(const Options& options = {}) const {
        if (!handle_) return Result(report_ ? UMBER_ERROR_INVALID_ARGUMENT : report_.status());
        if (options.status() != UMBER_SUCCESS) return Result(options.status());
        UmberResult* result = nullptr;
        const Status status = umber_module_instantiate(get(), options.get(), &result);
        return Result(status, result);
    }

    const UmberModule* get() const { return handle_.get(); }

private:
    friend class Compiler;

    Result report_;
    std::shared_ptr<Options::ReadFile> read_file_;
    detail::Handle<UmberModule, umber_module_destroy> handle_;
};

/// Any number of threads may share one.
class Compiler {
public:
    Compiler() {
        UmberCompiler* made = nullptr;
        status_ = umber_compiler_create(&made);
        handle_.reset(made);
    }

    Result compile_file(const std::string& path, const Options& options = {}) const {
        return call(options, [&](UmberResult** result) {
            return umber_compile_file(get(), path.c_str(), options.get(), result);
        });
    }
    Result compile_text(const std::string& path, std::string_view text, const Options& options = {}) const {
        return call(options, [&](UmberResult** result) {
            return umber_compile_text(get(), path.c_str(), text.data(), text.size(), options.get(), result);
        });
    }

    Module load_file(const std::string& path, const Options& options = {}) const {
        return load(options, [&](UmberModule** module, UmberResult** result) {
            return umber_module_load_file(get(), path.c_str(), options.get(), module, result);
        });
    }
    Module load_text(const std::string& path, std::string_view text, const Options& options = {}) const {
        return load(options, [&](UmberModule** module, UmberResult** result) {
            return umber_module_load_text(get(), path.c_str(), text.data(), text.size(), options.get(), module, result);
        });
    }

    const UmberCompiler* get() const { return handle_.get(); }

private:
    template <class Function>
    Result call(const Options& options, const Function& function) const {
        if (status_ != UMBER_SUCCESS) return Result(status_);
        if (options.status() != UMBER_SUCCESS) return Result(options.status());
        UmberResult* result = nullptr;
        const Status status = function(&result);
        return Result(status, result);
    }

    template <class Function>
    Module load(const Options& options, const Function& function) const {
        Module module;
        UmberModule* made = nullptr;
        module.read_file_ = options.callbacks_.read_file;
        module.report_ = call(options, [&](UmberResult** result) { return function(&made, result); });
        module.handle_.reset(made);
        return module;
    }

    Status status_ = UMBER_SUCCESS;
    detail::Handle<UmberCompiler, umber_compiler_destroy> handle_;
};

}  // namespace v1
}  // namespace umber

#endif
