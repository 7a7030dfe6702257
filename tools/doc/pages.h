#pragma once

#include "tools/doc/outline.h"
#include "tools/doc/site.h"

namespace umber::doc {

/// Every file of the site. Reports the links that lead nowhere, in the outline's first package.
std::vector<SiteFile> write_pages(const Outline& outline, Diagnostics& diagnostics);

}  // namespace umber::doc
