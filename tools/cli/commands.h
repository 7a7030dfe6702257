// The commands, which main.cpp lists. Each throws `Failure`.
#pragma once

#include "tools/cli/flags.h"

namespace umber::cli {

void build(Session& session, const Invocation& invocation);
void check(Session& session, const Invocation& invocation);
void serve_editor(Session& session, const Invocation& invocation);
void run(Session& session, const Invocation& invocation);
void render(Session& session, const Invocation& invocation);
void document(Session& session, const Invocation& invocation);
void explain(Session& session, const Invocation& invocation);
void trace(Session& session, const Invocation& invocation);
void test(Session& session, const Invocation& invocation);
void format_sources(Session& session, const Invocation& invocation);
void new_package(Session& session, const Invocation& invocation);
void print_completions(Session& session, const Invocation& invocation);
void print_man_page(Session& session, const Invocation& invocation);

}  // namespace umber::cli
