// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/program.h"

#include "kernel/cache.h"

namespace gr::gpudsp::kernels {

std::unique_ptr<program> load_program(const device& owner, const recipe& kernel)
{
    return owner.gpu() >= 0 ? load_cuda_program(owner.gpu(), kernel)
                            : load_host_program(kernel);
}

std::string code_of(const recipe& kernel,
                    const std::string& toolchain,
                    const std::function<compiled(const std::string&)>& compiler,
                    const std::function<std::string(std::string)>& explain)
{
    const auto make = [&] {
        ++resources().compilations;
        return *kernel.program().compile(compiler, explain).code;
    };
    return kernel.has_own_headers()
               ? make()
               : cached(toolchain + '\n' + kernel.program().text(), make);
}

} // namespace gr::gpudsp::kernels
