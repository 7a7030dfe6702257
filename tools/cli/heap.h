#pragma once

namespace umber::cli {

/// Has all but the first megabyte or two of the heap use huge pages, where the system lets a program ask for them.
/// Faults on small pages are a quarter of the time that a large program takes. Freed memory is then kept for reuse, so
/// this is for commands that soon end. Call it before any thread starts.
void prefer_huge_pages();

}  // namespace umber::cli
