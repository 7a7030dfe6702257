// How long someone who types waits for the language server.
#pragma once

#include <string>

namespace umber::bench {

/// A Markdown table, for a package of 5,000 lines divided by `shrink`.
std::string editing_table(unsigned rounds, unsigned shrink);

}  // namespace umber::bench
