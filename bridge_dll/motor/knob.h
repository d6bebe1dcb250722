#pragma once
#include <cstdlib>
#define KNOB(name, fallback) ([] { static const float value = std::getenv("K_" #name) ? static_cast<float>(std::atof(std::getenv("K_" #name))) : static_cast<float>(fallback); return value; }())
