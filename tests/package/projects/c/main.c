#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <umber/launch.h>
#include <umber/umber.h>

#include "squares.umb.h"

static void require(UmberStatus status) {
    if (status == UMBER_SUCCESS) return;
    printf("%s\n", umber_status_text(status));
    exit(1);
}

static void print_squares(const char* reflection) {
    const UmberKernelInfo info = {.spirv = squares_spv, .spirv_size = sizeof squares_spv, .reflection = reflection};
    uint32_t squares[4];
    UmberDevice* device;
    UmberKernel* kernel;
    UmberBuffer* buffer;
    UmberArguments* arguments;
    UmberCommands* commands;
    require(umber_device_create(0, &device));
    require(umber_kernel_create(device, &info, &kernel));
    require(umber_buffer_create(device, sizeof squares, &buffer));
    require(umber_arguments_create(kernel, &arguments));
    require(umber_arguments_set_buffer(arguments, "out", buffer, 0, UMBER_WHOLE_SIZE));
    require(umber_commands_create(device, &commands));
    require(umber_commands_dispatch(commands, kernel, arguments, 1, 1, 1));
    require(umber_commands_submit(commands));
    require(umber_buffer_read(buffer, 0, squares, sizeof squares));
    printf("squares: %u %u %u %u\n", squares[0], squares[1], squares[2], squares[3]);

    umber_commands_destroy(commands);
    umber_arguments_destroy(arguments);
    umber_buffer_destroy(buffer);
    umber_kernel_destroy(kernel);
    umber_device_destroy(device);
}

int main(void) {
    UmberCompiler* compiler;
    UmberResult* result;
    require(umber_compiler_create(&compiler));
    require(umber_compile_file(compiler, SHADER_PATH, NULL, &result));
    const UmberOutput* output = umber_result_output(result, 0);
    const bool agree = output->size == sizeof squares_spv && memcmp(output->data, squares_spv, output->size) == 0;
    printf("embedded and compiled modules %s\n", agree ? "agree" : "differ");

    const char* reflection;
    require(umber_result_document(result, UMBER_DOCUMENT_REFLECTION, &reflection, NULL));
    print_squares(reflection);
    umber_result_destroy(result);
    umber_compiler_destroy(compiler);
    return 0;
}
