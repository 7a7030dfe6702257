// Stands in for libFuzzer in ordinary builds: gives the target each file on the command line.
#include <cstdio>

#include "tools/fuzz/targets/compile_input.h"
#include "tools/lib/files.h"

int main(int argument_count, char** arguments) {
    if (argument_count < 2) {
        std::fprintf(stderr, "usage: %s FILE...\n", arguments[0]);
        return 2;
    }
    for (int index = 1; index < argument_count; ++index) {
        const umber::FileContents file = umber::read_file(arguments[index], UINT32_MAX);
        if (file.error != 0) {
            std::fprintf(stderr, "cannot read %s: %s\n", arguments[index], umber::describe_error(file.error).c_str());
            return 2;
        }
        std::fprintf(stderr, "%s\n", arguments[index]);
        LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(file.bytes.data()), file.bytes.size());
    }
    return 0;
}
