// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/kernel_options.h>

#include <memory>

namespace gr::gpudsp {

/// The engine behind the kernel block, over whole arrays. Calls take turns.
class GPUDSP_API array_kernel
{
public:
    struct port {
        std::string name;
        std::string numpy_type;
        std::int64_t length; ///< elements in an item
    };

    /// Compiles it, or throws a compile_error.
    static std::unique_ptr<array_kernel> make(const kernel_options& settings);
    virtual ~array_kernel() = default;

    virtual std::vector<port> inputs() const = 0;
    virtual std::vector<port> outputs() const = 0;

    /// Host memory that takes an output faster than any other, or null.
    virtual std::shared_ptr<char> fast_host_memory(std::size_t bytes) const = 0;

    /// Returns when the outputs are complete. Each array has `count` items, in the memory
    /// of `gpu`, or of the host if that is negative. `values` hold for this call alone.
    virtual void run(const std::vector<const void*>& inputs,
                     const std::vector<void*>& outputs,
                     std::int64_t count,
                     int gpu,
                     const setting_texts& values) = 0;
};

} // namespace gr::gpudsp
