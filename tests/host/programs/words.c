/* Writes one of three embedded modules to a file. It is also compiled as C++. */
#include <stdio.h>

#include "out/lit.fs.h"
#include "out/lit.vs.h"
#include "renamed.h"

int main(void) {
    FILE* file = fopen("words.spv", "wb");
    fwrite(lit_vs_spv, sizeof(lit_vs_spv), 1, file);
    return fclose(file) != 0 || _2_int_spv[0] != 0x07230203;
}
