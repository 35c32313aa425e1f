// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"
#include "kernel/recipe.h"

namespace gr::gpudsp::kernels {

/// A kernel that is compiled and loaded for one device. One stream uses it at a time, and
/// has finished when it is destroyed.
class program
{
public:
    virtual ~program() = default;

    virtual void
    launch(stream& queue, const launch_shape& shape, const words& arguments) = 0;
};

/// Throws a compile_error, or a parameter_error if the device cannot launch it.
std::unique_ptr<program> load_program(const device& owner, const recipe& kernel);

// For each back end.

std::unique_ptr<program> load_host_program(const recipe& kernel);
std::unique_ptr<program> load_cuda_program(int gpu, const recipe& kernel);

/// From the cache if it can. `toolchain` names all that the code depends on but the
/// source.
std::string code_of(const recipe& kernel,
                    const std::string& toolchain,
                    const std::function<compiled(const std::string&)>& compiler,
                    const std::function<std::string(std::string)>& explain = {});

} // namespace gr::gpudsp::kernels
