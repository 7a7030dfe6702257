// `check_link`: the rules of the Vulkan specification's "Interface Matching", and two likely slips that it allows.
#include <algorithm>

#include "ir/codes.h"
#include "ir/signature.h"

namespace umber::ir {
namespace {

/// `normal` of `result.normal`.
std::string_view last_name(const StagePort& port) {
    return std::string_view(port.name).substr(port.name.rfind('.') + 1);
}

/// The attribute that sets how the port is interpolated, if any.
std::string_view interpolation_word(const StagePort& port) {
    if (port.interpolation == Interpolation::Flat) return "flat";
    return port.interpolation == Interpolation::NoPerspective ? "noperspective" : "";
}

std::string_view sampling_word(const StagePort& port) {
    return port.sampling == Sampling::Centroid ? "centroid" : port.sampling == Sampling::Sample ? "sample" : "";
}

class LinkChecker {
public:
    LinkChecker(const StageSignature& producer, const StageSignature& consumer, Diagnostics& diagnostics,
                std::string_view help)
        : producer_(producer), consumer_(consumer), diagnostics_(diagnostics), help_(help) {}

    void check() {
        const uint32_t errors = diagnostics_.error_count();
        for (const StagePort& input : consumer_.inputs) {
            if (input.builtin != Builtin::None) check_builtin(input);
        }
        for (const StagePort& input : consumer_.inputs) {
            // One input too many or too few shifts all that follow, and those would only repeat the error.
            if (input.builtin == Builtin::None && diagnostics_.error_count() == errors) check_varying(input);
        }
    }

private:
    template <class Accepts>
    const StagePort* find_varying(Accepts accepts) const {
        const auto found = std::ranges::find_if(producer_.outputs, [&](const StagePort& output) {
            return output.builtin == Builtin::None && accepts(output);
        });
        return found != producer_.outputs.end() ? &*found : nullptr;
    }

    static std::string show(const StagePort& port) { return format("`{}: {}`", port.name, port.type); }

    /// Such as "`a: vec2` at location 0, `b: f32` at 1".
    std::string list_varyings(List<StagePort> ports) const {
        constexpr size_t kMostShown = 16;
        std::string text;
        size_t count = 0;
        for (const StagePort& port : ports) {
            if (port.builtin != Builtin::None || ++count > kMostShown) continue;
            text += format("{}{} at {}{}", count == 1 ? "" : ", ", show(port), count == 1 ? "location " : "",
                           port.location);
        }
        return count == 0 ? "nothing but builtins" : count > kMostShown ? text + ", and more" : text;
    }

    /// `output` is null if the producer has nothing to show for the input.
    Diagnostic& report(DiagnosticCode code, const StagePort& input, const StagePort* output, std::string message) {
        Diagnostic& diagnostic = diagnostics_.report(code, input.span, std::move(message));
        diagnostic.label(format("the {} shader takes {}", info(consumer_.stage).name, show(input)));
        const std::string gives = format("the {} shader gives", info(producer_.stage).name);
        if (output != nullptr) return diagnostic.label(output->span, format("{} {}", gives, show(*output)));
        return diagnostic.label(producer_.span, gives + " no such output");
    }

    void fail(const StagePort& input, const StagePort* output, std::string message) {
        Diagnostic& error = report(codes::kStagesDisagree, input, output, std::move(message));
        if (input.builtin == Builtin::None) {
            error.note(format("`{}` gives {}", producer_.name, list_varyings(producer_.outputs)))
                .note(format("`{}` takes {}", consumer_.name, list_varyings(consumer_.inputs)))
                .help("stages meet by location, not by name: let both use one struct, or give `#[location(n)]`");
        }
        if (!help_.empty()) error.help(std::string(help_));
    }

    /// Whether the builtin is undefined unless the stage before writes it.
    bool comes_from_producer(Builtin builtin) const {
        switch (builtin) {
            case Builtin::Position:
            case Builtin::PointSize:
            case Builtin::ClipDistance:
            case Builtin::CullDistance:
            case Builtin::OuterLevels:
            case Builtin::InnerLevels: return true;
            case Builtin::PrimitiveId: return info(builtin).output_of.contains(producer_.stage);
            default: return false;
        }
    }

    void check_builtin(const StagePort& input) {
        if (!comes_from_producer(input.builtin)) return;
        const StagePort* output = find_port(producer_.outputs, input.builtin);
        if (output != nullptr && output->type == input.type) return;
        fail(input, output,
             format("`{}` reads `#[{}]` as `{}`, where `{}` writes {}", consumer_.name, info(input.builtin).attribute,
                    input.type, producer_.name, output != nullptr ? format("`{}`", output->type) : "none"));
    }

    void check_varying(const StagePort& input) {
        const StagePort* output = find_varying([&](const StagePort& port) {
            return port.location <= input.location && input.location < port.location + port.locations;
        });
        const std::string reads = format("`{}` reads {} at location {}", consumer_.name, show(input), input.location);
        if (output == nullptr || output->location != input.location || output->type != input.type) {
            const std::string written = output == nullptr                    ? "nothing"
                                        : output->location == input.location ? show(*output)
                                                                             : "a part of " + show(*output);
            return fail(input, output, format("{}, where `{}` writes {}", reads, producer_.name, written));
        }
        if (output->rate != input.rate) {
            constexpr std::string_view kUnits[] = {"vertex", "patch", "primitive"};
            return fail(input, output,
                        format("{} for each {}, where `{}` writes it for each {}", reads,
                               kUnits[static_cast<size_t>(input.rate)], producer_.name,
                               kUnits[static_cast<size_t>(output->rate)]));
        }
        warn_of_swap(input, *output, reads);
        if (consumer_.stage != Stage::Fragment || input.is_arrayed) return;
        warn_of_lost_attribute(input, *output, interpolation_word);
        if (input.interpolation != Interpolation::Flat) warn_of_lost_attribute(input, *output, sampling_word);
    }

    void warn_of_swap(const StagePort& input, const StagePort& output, const std::string& reads) {
        const std::string_view name = last_name(input);
        if (name == last_name(output) || name.find_first_not_of("0123456789") == name.npos) return;
        const StagePort* namesake =
            find_varying([&](const StagePort& port) { return last_name(port) == name && port.type == input.type; });
        if (namesake == nullptr) return;
        report(codes::kSuspectLink, input, &output,
               format("{}, where `{}` writes `{}`", reads, producer_.name, output.name))
            .note(format("`{}` is at location {}", namesake->name, namesake->location))
            .help("stages meet by location, not by name: put both sides in one order, or rename the input");
    }

    void warn_of_lost_attribute(const StagePort& input, const StagePort& output,
                                std::string_view (*word_of)(const StagePort&)) {
        const std::string_view word = word_of(output);
        if (word.empty() || word == word_of(input)) return;
        report(codes::kSuspectLink, input, &output,
               format("`{}` is `#[{}]` in `{}`, but `{}` in `{}` is not", output.name, word, producer_.name, input.name,
                      consumer_.name))
            .help("only the fragment shader's attribute counts: write it there too");
    }

    const StageSignature& producer_;
    const StageSignature& consumer_;
    Diagnostics& diagnostics_;
    std::string_view help_;
};

}  // namespace

void check_link(const StageSignature& producer, const StageSignature& consumer, Diagnostics& diagnostics,
                std::string_view help) {
    check_primitive_link(producer, consumer, diagnostics, help);
    LinkChecker(producer, consumer, diagnostics, help).check();
}

}  // namespace umber::ir
