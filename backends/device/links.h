// What every device does with the links of a job.
#pragma once

#include "backends/device/device.h"

namespace umber::device {

/// By the number that a `Link` gives it.
inline Bytes& linked_bytes(Resources& resources, uint32_t buffer) {
    const size_t bindings = resources.bindings.size();
    return buffer < bindings ? resources.bindings[buffer].bytes : resources.allocations[buffer - bindings].bytes;
}

/// Asks `place` once for the address of each buffer that a link leads to, given its number, and writes the links.
template <class Place>
void write_links(Resources& resources, const Place& place) {
    resources.addresses.assign(resources.bindings.size() + resources.allocations.size(), 0);
    for (const Link& link : resources.links) {
        uint64_t& address = resources.addresses[link.target];
        if (address == 0) address = place(link.target);
        store_bits(&linked_bytes(resources, link.buffer)[link.offset], sizeof address, address + link.target_offset);
    }
}

}  // namespace umber::device
