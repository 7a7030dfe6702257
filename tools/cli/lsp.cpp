// `umber lsp`.
#include <unistd.h>

#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/lsp/serve.h"

namespace umber::cli {

void serve_editor(Session& session, const Invocation& invocation) {
    std::vector<std::string> include_folders;
    bool uses_standard_streams = true;
    const Flags flags{
        {"-I", "DIR", "Add a folder of packages", &include_folders},
        {"--stdio", "", "Speak over standard input and output, as it always does", &uses_standard_streams}};
    if (!parse_flags(invocation, flags)) return;
    // The protocol asks for status 1 from a server that is left without a `shutdown`.
    if (!lsp::serve(STDIN_FILENO, STDOUT_FILENO, include_folders)) session.report({Status::ProgramError});
}

}  // namespace umber::cli
