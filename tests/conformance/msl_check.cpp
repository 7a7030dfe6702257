#include "tests/conformance/msl_check.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include "ir/support/format.h"
#include "tests/conformance/case.h"
#include "tests/conformance/execute.h"
#include "tests/harness/add_test.h"

namespace umber::conformance {
namespace {

using ir::TypeKind;

/// The structs that a shader declares, as far as its layout needs them.
class Declarations {
public:
    struct Member {
        std::string type;
        std::string name;
    };

    explicit Declarations(std::string_view msl) : msl_(msl) {}

    /// Without the padding.
    std::vector<Member> members_of(const std::string& type) const {
        const std::string opening = format("struct {}\n{{\n", type);
        const size_t start = msl_.find(opening);
        if (start == msl_.npos) throw harness::Failure(format("there is no struct `{}`", type));
        const std::string_view rest = msl_.substr(start + opening.size());
        std::vector<Member> members;
        for (const std::string_view line : harness::split(rest.substr(0, rest.find("};")), "\n")) {
            const std::vector<std::string> words = harness::split_words(line, " [;");
            if (words.size() < 2 || (words[1].starts_with("_m") && words[1].ends_with("padding"))) continue;
            if (!words[1].starts_with("_m") || !words[1].ends_with("_pad")) members.push_back({words[0], words[1]});
        }
        return members;
    }

    /// The struct that a buffer's parameter, or its member of an argument buffer, refers to.
    std::string block_of(const reflect::Slot& slot) const {
        const size_t end = msl_.find(slot.kind == reflect::Slot::Kind::ArgumentId
                                         ? format("* {} [[id({})]]", slot.symbol, slot.index)
                                         : format("& {} [[buffer({})]]", slot.symbol, slot.index));
        if (end == msl_.npos) throw harness::Failure(format("`{}` is not in slot {}", slot.symbol, slot.index));
        const size_t start = msl_.rfind(' ', end) + 1;
        return std::string(msl_.substr(start, end - start));
    }

private:
    std::string_view msl_;
};

/// Writes a `static_assert` for every offset and stride in an entry point's buffers.
class LayoutChecks {
public:
    LayoutChecks(const reflect::EntryPoint& entry, std::string_view msl) : types_(entry.types), declarations_(msl) {
        for (const reflect::Resource& resource : entry.resources) {
            if (resource.is_buffer() && !resource.slots.empty()) check_block(resource);
        }
    }

    const std::string& text() const { return text_; }
    size_t count() const { return count_; }

private:
    using Fields = std::vector<reflect::Type::Member>;

    bool is_open(const reflect::Type& type) const {
        if (type.kind != TypeKind::Struct || type.members.empty()) return false;
        const reflect::Type& last = types_[type.members.back().type];
        return last.kind == TypeKind::UnsizedArray || is_open(last);
    }

    void check_block(const reflect::Resource& buffer) {
        const std::string block = declarations_.block_of(buffer.slots[0]);
        const reflect::Type& type = types_[buffer.type];
        const std::vector<Declarations::Member> members = declarations_.members_of(block);
        if (members.size() == 1 && members[0].name == "data" && members[0].type.starts_with("uint") &&
            !starts_with_u32(buffer.type)) {
            // It is lowered to words, which must cover it.
            if (is_open(type) || type.kind == TypeKind::UnsizedArray) return;
            return require(format("sizeof({}) >= {}", block, type.size));
        }
        if (type.kind == TypeKind::Enum) return check_member(block, block, buffer.type);
        Fields fields = type.kind == TypeKind::Struct ? type.members : Fields{{.type = buffer.type}};
        while (is_open(types_[fields.back().type])) {
            const reflect::Type::Member tail = fields.back();
            fields.pop_back();
            for (reflect::Type::Member field : types_[tail.type].members) {
                field.offset += tail.offset;
                fields.push_back(std::move(field));
            }
        }
        check_fields(block, fields);
    }

    /// Whether it is an array of `u32` or `uvec4` in the source too.
    bool starts_with_u32(uint32_t id) const {
        const reflect::Type& type = types_[id];
        if (type.kind != TypeKind::Array && type.kind != TypeKind::UnsizedArray) return false;
        return types_[type.element].name == "u32" || types_[type.element].name == "uvec4";
    }

    void check_fields(const std::string& structure, const Fields& fields) {
        const std::vector<Declarations::Member> members = declarations_.members_of(structure);
        if (members.size() != fields.size()) throw harness::Failure(format("`{}` has other fields", structure));
        for (size_t index = 0; index < fields.size(); ++index) {
            const auto& [type, name] = members[index];
            require(format("__builtin_offsetof({}, {}) == {}", structure, name, fields[index].offset));
            check_member(format("(({}*)0)->{}", structure, name), type, fields[index].type);
        }
    }

    /// `innermost` is the type that is left once `value` has lost its array dimensions.
    void check_member(const std::string& value, const std::string& innermost, uint32_t id) {
        const reflect::Type& type = types_[id];
        if (type.kind == TypeKind::Struct) return check_fields(innermost, type.members);
        if (type.kind == TypeKind::Enum) {
            const std::vector<Declarations::Member> members = declarations_.members_of(innermost);
            if (members.size() < 2) return;
            return require(
                format("__builtin_offsetof({}, {}) == {}", innermost, members[1].name, type.members.at(1).offset));
        }
        if (type.stride == 0) return require(format("sizeof({}) >= {}", value, type.size));
        require(format("sizeof({}[0]) == {}", value, type.stride));
        if (type.kind == TypeKind::Array || type.kind == TypeKind::UnsizedArray) {
            check_member(value + "[0]", innermost, type.element);
        }
    }

    void require(const std::string& condition) {
        text_ += format("static_assert({});\n", condition);
        ++count_;
    }

    const std::vector<reflect::Type>& types_;
    Declarations declarations_;
    std::string text_;
    size_t count_ = 0;
};

/// Drops what C++ cannot take in the way that Metal does.
std::string as_cpp(std::string_view msl) {
    std::string text;
    bool is_in_array = false;
    for (std::string_view line : harness::split(msl, "\n")) {
        is_in_array |= line == "template<typename T, size_t Num>";
        if (const size_t at = line.find(" [[function_constant("); at != line.npos) {
            text += format("{} = {{}};", line.substr(0, at));
        } else if (line.starts_with("#ifndef SPIRV_CROSS")) {
            text += "#if 1";
        } else if (!is_in_array && !line.starts_with("#include")) {
            text += line;
        }
        text += '\n';
        is_in_array &= line != "};";
    }
    return text;
}

/// Many shaders for one process, each in a namespace.
class Batch {
public:
    void add(const std::string& name, const std::string& msl, const std::string& checks) {
        if (!seen_.insert(msl).second) return;
        // In a file of its own, a shader's `sign` for integers overloads Metal's. Here it would hide that.
        text_ += format("namespace shader{} {{\nusing metal::sign;\n#line 1 \"{}\"\n{}{}}}\n", seen_.size(), name,
                        as_cpp(msl), checks);
    }
    size_t size() const { return seen_.size(); }

    /// What clang finds wrong, or none if there is no clang.
    std::optional<std::string> check(const std::string& root) const {
        const std::string path = format("{}umber-msl-{}.cpp", testing::TempDir(), getpid());
        std::ofstream(path) << harness::read_file(root + "/tests/conformance/metal_stdlib") << text_;
        // Apple's target has `_Float16`, and in Metal a literal is a `float`.
        const std::string command = format(
            "clang++ --target=arm64-apple-macos -std=c++17 -fsyntax-only -nostdinc -fdeclspec -w -ferror-limit=50 "
            "-fno-show-column -fshow-overloads=best -Xclang -cl-single-precision-constant '{}' 2>&1",
            path);
        std::string said;
        FILE* clang = popen(command.c_str(), "r");  // NOLINT(cert-env33-c)
        if (clang == nullptr) throw harness::Failure("no shell can be started");
        for (int c = 0; (c = std::fgetc(clang)) != EOF;) said += static_cast<char>(c);
        const int status = pclose(clang);
        std::filesystem::remove(path);
        constexpr int kNotFound = 127;
        if (WEXITSTATUS(status) == kNotFound) return std::nullopt;
        return status == 0 ? "" : "clang failed:\n" + said;
    }

private:
    std::set<std::string> seen_;
    std::string text_;
};

void check_cases(const std::string& root, const std::vector<std::string>& cases) {
    Batch batch;
    TextTally tally;
    size_t checks = 0;
    for (const std::string& path : cases) {
        TextRoute route{.name = "msl", .target = Target::Msl};
        route.adapt = [&](const CompileResult& program, const Run& run) {
            for (const Output& output : program.outputs) {
                const reflect::EntryPoint& entry = output.entry_points.at(0);
                const LayoutChecks layout(entry, output.text);
                const size_t before = batch.size();
                batch.add(format("{}:{}:{}", path, run.line, entry.name), output.text, layout.text());
                if (batch.size() != before) checks += layout.count();
            }
        };
        const std::string text = harness::read_file(path);
        std::vector<std::string> failures = execute_as_text(path, text, {}, route, tally).failures;
        if (path.find("/rust/") == path.npos && path.find("/std/") == path.npos) {
            TextTally repeated;
            route.options = {.msl_version = 30, .msl_argument_buffers = true, .msl_ios = true};
            if (failures.empty()) failures = execute_as_text(path, text, {}, route, repeated).failures;
        }
        for (const std::string& failure : failures) ADD_FAILURE_AT(path.c_str(), 1) << failure;
    }
    const std::optional<std::string> errors = batch.check(root);
    if (!errors) GTEST_SKIP() << "there is no clang++";
    EXPECT_TRUE(errors->empty()) << *errors;
    std::cout << format("msl: {} shaders type-checked, with {} assertions on layouts\n", batch.size(), checks);
    for (const auto& [reason, count] : tally.left_out)
        std::cout << format("msl: {} runs left out, as {}\n", count, reason);
}

void expect_mistakes_to_fail(const std::string& root) {
    constexpr std::array kMistakes{"float4 f(float3 v) { return v; }",
                                   "float2 f(float2 v) { return v.xz; }",
                                   "int3 f(int3 a, uint3 b) { return a + b; }",
                                   "float f(half h) { return fast::sinh(half2(h)).x; }",
                                   "ulong f(ulong x) { return simd_sum(x); }",
                                   "void f(texture2d<float> t) { t.write(float4(0.0), uint2(0u)); }",
                                   "struct S { float3 a; float b; }; static_assert(__builtin_offsetof(S, b) == 12);"};
    Batch batch;
    for (const char* mistake : kMistakes) {
        batch.add(format("mistake{}", batch.size()), format("using namespace metal; {}", mistake), "");
    }
    const std::optional<std::string> errors = batch.check(root);
    if (!errors) GTEST_SKIP() << "there is no clang++";
    for (size_t index = 0; index < kMistakes.size(); ++index) {
        EXPECT_NE(errors->find(format("mistake{}:1: error", index)), errors->npos) << kMistakes.at(index);
    }
}

}  // namespace

void add_msl_tests(const std::string& root, const std::vector<std::string>& cases) {
    harness::add_test({"msl", "TypeChecksWithReflectedLayouts"}, __FILE__, [=] { check_cases(root, cases); });
    harness::add_test({"msl", "StandInFindsMistakes"}, __FILE__, [=] { expect_mistakes_to_fail(root); });
}

}  // namespace umber::conformance
