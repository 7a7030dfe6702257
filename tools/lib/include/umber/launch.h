/* Runs Umber's compute kernels on Vulkan. It is a library of its own, which needs the compiler's only for the SPIR-V
 * and the reflection that it is given, and those may as well come from files. launch.hpp wraps it for C++.
 *
 * The rules of ownership and compatibility at the top of umber.h hold here too. Whatever is in use stays alive, so any
 * handle may be destroyed at any time. When a call fails, `umber_device_error` says why.
 *
 * Threads. Any number may share a device and its buffers, images, samplers and kernels. One at a time may change a set
 * of arguments, or use a list of commands.
 *
 * Order. Reads, writes and submitted commands take effect in the order of the calls. */
#ifndef UMBER_LAUNCH_H
#define UMBER_LAUNCH_H

#include <umber/umber.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */

typedef struct UmberDevice UmberDevice;
typedef struct UmberBuffer UmberBuffer;
typedef struct UmberImage UmberImage;
typedef struct UmberSampler UmberSampler;
typedef struct UmberKernel UmberKernel;
typedef struct UmberArguments UmberArguments;
typedef struct UmberCommands UmberCommands;

/* Devices ---------------------------------------------------------------------------------------------------------- */

/* Turns on the Khronos validation layer, which must be installed. */
#define UMBER_DEVICE_VALIDATE 0x1U

/* Opens a GPU if there is one, else a CPU driver such as lavapipe. After `UMBER_ERROR_NO_DEVICE` there is a handle all
 * the same, whose error says what to install. */
UMBER_API UmberStatus umber_device_create(uint32_t flags, UmberDevice** device);
UMBER_API void umber_device_destroy(UmberDevice* device);

UMBER_API const char* umber_device_name(const UmberDevice* device);
/* By the name that reflection gives a feature, property or extension, such as "shaderInt64". */
UMBER_API bool umber_device_has_feature(const UmberDevice* device, const char* name);
/* Why this thread's last call on the device, or on anything made from it, failed. It is good until the next one fails.
 */
UMBER_API const char* umber_device_error(const UmberDevice* device);
/* What the validation layer has said since the last call, a line each. It is good until this thread's next call. */
UMBER_API const char* umber_device_take_validation_log(const UmberDevice* device);

/* Buffers ---------------------------------------------------------------------------------------------------------- */

/* As a size: all that follows the offset. */
#define UMBER_WHOLE_SIZE UINT64_MAX

/* Zeros in the device's own memory, to be used as a storage buffer, a uniform buffer or a dispatch's counts. */
UMBER_API UmberStatus umber_buffer_create(const UmberDevice* device, uint64_t size, UmberBuffer** buffer);
UMBER_API void umber_buffer_destroy(UmberBuffer* buffer);

UMBER_API uint64_t umber_buffer_size(const UmberBuffer* buffer);
/* For a `Ptr`, or 0 if the device has no addresses. Holding an address does not keep the buffer alive. */
UMBER_API uint64_t umber_buffer_address(const UmberBuffer* buffer);

/* Both wait for the copy, and so for the commands submitted before it. */
UMBER_API UmberStatus umber_buffer_write(const UmberBuffer* buffer, uint64_t offset, const void* data, size_t size);
UMBER_API UmberStatus umber_buffer_read(const UmberBuffer* buffer, uint64_t offset, void* data, size_t size);

/* Images and samplers ---------------------------------------------------------------------------------------------- */

typedef enum UmberImageDimension {
    UMBER_IMAGE_2D = 0,
    UMBER_IMAGE_1D = 1,
    UMBER_IMAGE_3D = 2,
    UMBER_IMAGE_CUBE = 3,
    UMBER_IMAGE_DIMENSION_MAX_ENUM = 0x7fffffff
} UmberImageDimension;

/* Past `width`, 0 stands for the least that there can be. */
typedef struct UmberImageInfo {
    const char* format; /* As reflection spells it, such as "rgba8" or "r32f"; or "d32" for a depth texture. */
    uint32_t width;
    uint32_t height;
    uint32_t depth;
    uint32_t layers; /* A cube has six for each element: +x, -x, +y, -y, +z, -z. */
    uint32_t levels;
    UmberImageDimension dimension;
} UmberImageInfo;

/* Zeros, to be used as a texture and, where the device can write the format, as a storage image. */
UMBER_API UmberStatus umber_image_create(const UmberDevice* device, const UmberImageInfo* info, UmberImage** image);
UMBER_API void umber_image_destroy(UmberImage* image);

/* A level holds its layers or slices, each with its rows from the top, without padding. */
UMBER_API uint64_t umber_image_level_size(const UmberImage* image, uint32_t level);
/* A whole level, as for a buffer. */
UMBER_API UmberStatus umber_image_write(const UmberImage* image, uint32_t level, const void* data, size_t size);
UMBER_API UmberStatus umber_image_read(const UmberImage* image, uint32_t level, void* data, size_t size);

typedef enum UmberFilter {
    UMBER_FILTER_NEAREST = 0,
    UMBER_FILTER_LINEAR = 1, /* Within a level and between levels. */
    UMBER_FILTER_MAX_ENUM = 0x7fffffff
} UmberFilter;

typedef enum UmberAddressing {
    UMBER_ADDRESSING_REPEAT = 0,
    UMBER_ADDRESSING_MIRROR = 1,
    UMBER_ADDRESSING_CLAMP = 2,
    UMBER_ADDRESSING_MAX_ENUM = 0x7fffffff
} UmberAddressing;

/* The reference is on the left. */
typedef enum UmberComparison {
    UMBER_COMPARISON_NONE = 0, /* For a sampler that does not compare. */
    UMBER_COMPARISON_NEVER = 1,
    UMBER_COMPARISON_LESS = 2,
    UMBER_COMPARISON_EQUAL = 3,
    UMBER_COMPARISON_LESS_EQUAL = 4,
    UMBER_COMPARISON_GREATER = 5,
    UMBER_COMPARISON_NOT_EQUAL = 6,
    UMBER_COMPARISON_GREATER_EQUAL = 7,
    UMBER_COMPARISON_ALWAYS = 8,
    UMBER_COMPARISON_MAX_ENUM = 0x7fffffff
} UmberComparison;

UMBER_API UmberStatus umber_sampler_create(const UmberDevice* device, UmberFilter filter, UmberAddressing addressing,
                                           UmberComparison comparison, UmberSampler** sampler);
UMBER_API void umber_sampler_destroy(UmberSampler* sampler);

/* Kernels ---------------------------------------------------------------------------------------------------------- */

typedef struct UmberKernelInfo {
    /* As the compiler gave them. Vulkan trusts a module, and only its outline is checked here. */
    const void* spirv;
    size_t spirv_size;      /* In bytes. */
    const char* reflection; /* `UMBER_DOCUMENT_REFLECTION` */
    const char* entry;      /* The name in the source. It may be null if there is one compute entry point. */
    /* Specialization constants by name. A descriptor array `maps` without a length gets one as "maps.len". */
    const UmberFieldValue* constants;
    size_t constant_count;
} UmberKernelInfo;

/* The driver compiles the kernel now, so this may take a while. Other threads can go on using the device. */
UMBER_API UmberStatus umber_kernel_create(const UmberDevice* device, const UmberKernelInfo* info, UmberKernel** kernel);
UMBER_API void umber_kernel_destroy(UmberKernel* kernel);

/* What a kernel's parameters get. They also fit any other kernel with the same resources, such as a specialization of
 * it. Names are those of reflection, with an index for an element of a descriptor array: "maps[2]". A resource that the
 * code does not use may be left out. */
UMBER_API UmberStatus umber_arguments_create(const UmberKernel* kernel, UmberArguments** arguments);
UMBER_API void umber_arguments_destroy(UmberArguments* arguments);

/* For a storage or uniform buffer. An offset that is a multiple of 256 suits every device. */
UMBER_API UmberStatus umber_arguments_set_buffer(UmberArguments* arguments, const char* name, const UmberBuffer* buffer,
                                                 uint64_t offset, uint64_t size);
/* A storage image is that one level, and a texture the levels from there on. */
UMBER_API UmberStatus umber_arguments_set_image(UmberArguments* arguments, const char* name, const UmberImage* image,
                                                uint32_t level);
/* For a sampler, or the sampler of a combined texture. */
UMBER_API UmberStatus umber_arguments_set_sampler(UmberArguments* arguments, const char* name,
                                                  const UmberSampler* sampler);
/* Sets push constants or a uniform buffer, whole or a field, without an `UmberBuffer`. They start as zeros. */
UMBER_API UmberStatus umber_arguments_set_value(UmberArguments* arguments, const UmberFieldValue* value);

/* Commands --------------------------------------------------------------------------------------------------------- */

/* A list that is recorded once and may be submitted any number of times. Commands take effect in order: a barrier goes
 * before each that touches what an earlier one writes, or writes what one touches. The others may overlap. A command
 * that is refused leaves the list as it was. */
UMBER_API UmberStatus umber_commands_create(const UmberDevice* device, UmberCommands** commands);
/* Waits, if they are running. */
UMBER_API void umber_commands_destroy(UmberCommands* commands);

/* The counts are of workgroups. It takes the arguments as they are now. */
UMBER_API UmberStatus umber_commands_dispatch(UmberCommands* commands, const UmberKernel* kernel,
                                              const UmberArguments* arguments, uint32_t x, uint32_t y, uint32_t z);
/* The counts are three `uint32_t`s in a buffer, read when the command runs. They must be within the device's limits. */
UMBER_API UmberStatus umber_commands_dispatch_indirect(UmberCommands* commands, const UmberKernel* kernel,
                                                       const UmberArguments* arguments, const UmberBuffer* counts,
                                                       uint64_t offset);
UMBER_API UmberStatus umber_commands_copy_buffer(UmberCommands* commands, const UmberBuffer* to, uint64_t to_offset,
                                                 const UmberBuffer* from, uint64_t from_offset, uint64_t size);
/* The offset and the size are multiples of 4. */
UMBER_API UmberStatus umber_commands_fill_buffer(UmberCommands* commands, const UmberBuffer* buffer, uint64_t offset,
                                                 uint64_t size, uint32_t word);
/* Keeps what follows from starting before all that came earlier has ended. */
UMBER_API UmberStatus umber_commands_barrier(UmberCommands* commands);
/* A barrier at which the device reads its clock. A list's timestamps are numbered from 0, and `index` may be null. */
UMBER_API UmberStatus umber_commands_timestamp(UmberCommands* commands, uint32_t* index);

/* Starts the commands, once any earlier run of theirs has ended. Nothing can be added afterwards. */
UMBER_API UmberStatus umber_commands_submit(UmberCommands* commands);
UMBER_API UmberStatus umber_commands_wait(UmberCommands* commands);
/* Waits, and gives the time from one timestamp to a later one in the last run. */
UMBER_API UmberStatus umber_commands_elapsed(UmberCommands* commands, uint32_t from, uint32_t to, double* seconds);
/* Waits, and empties the list. */
UMBER_API UmberStatus umber_commands_reset(UmberCommands* commands);

/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
