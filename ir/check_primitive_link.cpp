// What two stages must agree on besides their inputs and outputs.
#include "ir/codes.h"
#include "ir/signature.h"

namespace umber::ir {
namespace {

/// What the tessellator makes for an evaluation shader.
Primitive tessellated(const PrimitiveModes& modes) {
    if (modes.output == Primitive::Points) return Primitive::Points;
    return modes.domain == Domain::Isolines ? Primitive::Lines : Primitive::Triangles;
}

std::string_view word(Domain domain) { return kDomainWords[static_cast<size_t>(domain)]; }
std::string_view word(Primitive primitive) { return kPrimitiveWords[static_cast<size_t>(primitive)]; }

}  // namespace

void check_primitive_link(const StageSignature& producer, const StageSignature& consumer, Diagnostics& diagnostics,
                          std::string_view help) {
    const auto report = [&](Span span, std::string_view takes, Span producer_span, std::string_view gives) {
        Diagnostic& error = diagnostics.report(codes::kStagesDisagree, span, "`{}` takes {}, where `{}` gives {}",
                                               consumer.name, takes, producer.name, gives);
        error.label(producer_span, format("the {} shader gives {}", info(producer.stage).name, gives));
        if (!help.empty()) error.help(std::string(help));
    };
    const PrimitiveModes &given = producer.primitives, &taken = consumer.primitives;
    if (producer.stage == Stage::TessControl && consumer.stage == Stage::TessEval) {
        if (given.output_vertices != taken.input_vertices) {
            report(consumer.span, format("patches of {} vertices", taken.input_vertices), producer.span,
                   format("patches of {}", given.output_vertices));
        }
        if (given.domain != taken.domain) {
            report(consumer.span, format("the levels for {}", word(taken.domain)), producer.span,
                   format("those for {}", word(given.domain)));
        }
    }
    if (producer.stage == Stage::TessEval && consumer.stage == Stage::Geometry && tessellated(given) != taken.input)
        report(consumer.span, word(taken.input), producer.span, word(tessellated(given)));

    const std::optional<TaskPayload>&sent = producer.task_payload, &read = consumer.task_payload;
    if (!read || (sent && sent->shape == read->shape)) return;
    report(read->span, format("the task payload `{}`", read->type), sent ? sent->span : producer.span,
           !sent                      ? "none"
           : sent->type == read->type ? "another type of that name"
                                      : format("`{}`", sent->type));
}

}  // namespace umber::ir
