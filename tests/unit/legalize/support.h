#pragma once

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "ir/evaluate.h"
#include "ir/support/render_diagnostics.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace umber::passes {

/// A module from its text, without the first line.
class Parsed {
public:
    explicit Parsed(const std::string& text) {
        std::optional<ir::Module> parsed = ir::parse(*sources_.add_file("test.uir", "uir 1\n" + text), diagnostics);
        if (!parsed) {
            const Diagnostic& error = diagnostics.all().front();
            throw std::runtime_error(format("line {}: {}\n{}", line(error.primary.span), error.message, text));
        }
        module = std::move(*parsed);
    }

    uint32_t line(Span span) const { return sources_.locate(span).line - 1; }

    /// What the verifier objects to, or nothing.
    std::string violation(ir::Form form = ir::Form::Resolved) const {
        const std::optional<ir::Violation> found = ir::verify(module, form);
        return found ? found->message : "";
    }

    /// Each diagnostic that a user would see, as its code and line, such as "E3101:4 E0515:9".
    std::string errors() const {
        std::string text;
        for (const Diagnostic& error : arrange_diagnostics(sources_, diagnostics)) {
            text += format("{}{}:{}", text.empty() ? "" : " ", error.code.id, line(error.primary.span));
        }
        return text;
    }

    /// The `u32` that the function called `name` returns.
    uint64_t evaluate(std::string_view name) {
        ir::FunctionId function(0);
        while (module.names.text(module.functions[function].name) != name) ++function.index;
        const ir::Evaluation result = ir::evaluate(
            module, function, [&](ir::FunctionId id) { return &module.functions[id].body; }, 10'000'000);
        if (result.outcome != ir::Evaluation::Outcome::Done) throw std::runtime_error(result.message);
        return module.known_bits(result.value).value();
    }

    ir::Module module;
    Diagnostics diagnostics;

private:
    SourceMap sources_;
};

/// The base of the generators of random programs.
class TextGenerator {
protected:
    explicit TextGenerator(uint32_t seed) : random_(seed) {}

    uint32_t below(size_t bound) { return static_cast<uint32_t>(random_() % bound); }
    template <class T>
    T pick(const std::vector<T>& items) {
        return items[below(items.size())];
    }

    std::string fresh(char sigil = '%') { return format("{}v{}", sigil, next_name_++); }
    void line(const std::string& text) { text_ += text + "\n"; }
    std::string define(std::string_view type, const std::string& instruction) {
        std::string name = fresh();
        line(format("{}: {} = {}", name, type, instruction));
        return name;
    }

    /// A `u32` that depends on every bit of both.
    std::string mix(const std::string& left, const std::string& right) {
        const std::string product = define("u32", format("mul {}, 2654435761u32", left));
        const std::string high = define("u32", format("shr {}, 15u32", product));
        const std::string stirred = define("u32", format("xor {}, {}", product, high));
        return define("u32", format("add {}, {}", stirred, right));
    }

    std::string text_;

private:
    std::mt19937 random_;
    uint32_t next_name_ = 0;
};

}  // namespace umber::passes
