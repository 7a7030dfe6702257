#include <umber/umber.hpp>

extern "C" bool compiles_from_cpp17(const char* text) {
    return !umber::Compiler().load_text("a.umb", text).instantiate(umber::Options().entry("scale")).spirv().empty();
}
