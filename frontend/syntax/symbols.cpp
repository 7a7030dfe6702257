#include "frontend/syntax/symbols.h"
