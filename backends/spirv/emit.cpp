#include "backends/spirv/emit.h"
