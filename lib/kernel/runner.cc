// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/runner.h"

#include "kernel/expressions.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

namespace gr::gpudsp::kernels {

runner::runner(stream& queue, const recipe& kernel, program& code)
    : d_stream(queue), d_kernel(kernel), d_code(code)
{
    *d_fault.reserve(1) = 0;
    const int64_t lookback = kernel.lookback();
    if (lookback == 0)
        return;
    buffer<char> zeros(queue);
    for (const port& input : kernel.ports().inputs) {
        const int64_t bytes = lookback * input.item_bytes();
        queue.zero(zeros.reserve(bytes), bytes);
        history& kept = d_histories.emplace_back(queue, input.item_bytes(), -lookback);
        kept.keep(kept.extended_by(zeros.data(), lookback), -lookback);
    }
}

// A kernel wants its look-back in one piece with its items. So a batch's first items join
// what is kept, and the rest look back into the batch itself.
void runner::push(std::vector<const void*> inputs,
                  std::vector<void*> outputs,
                  int64_t count,
                  const words& values)
{
    constexpr int64_t aligned_items = 128;
    const signature& ports = d_kernel.ports();
    const int64_t lookback = d_kernel.lookback();
    for (int64_t done = 0; done < count;) {
        const bool is_joined = done < lookback;
        const int64_t end =
            is_joined ? std::min(count, round_up(lookback, aligned_items)) : count;
        const int64_t piece = std::min(end - done, d_kernel.largest_batch());
        std::vector<const void*> read = inputs;
        for (std::size_t index = 0; index < d_histories.size(); ++index) {
            history& kept = d_histories[index];
            kept.keep(kept.extended_by(inputs[index], piece),
                      d_position + (is_joined ? 0 : piece) - lookback);
            if (is_joined)
                read[index] = kept.extended_by(nullptr, 0)
                                  .address(d_position, ports.inputs[index].item_bytes());
        }
        launch(read, outputs, piece, values);
        for (std::size_t index = 0; index < inputs.size(); ++index)
            inputs[index] = static_cast<const char*>(inputs[index]) +
                            piece * ports.inputs[index].item_bytes();
        for (std::size_t index = 0; index < outputs.size(); ++index)
            outputs[index] = static_cast<char*>(outputs[index]) +
                             piece * ports.outputs[index].item_bytes();
        done += piece;
        d_position += piece;
        check();
    }
}

void runner::launch(const std::vector<const void*>& inputs,
                    const std::vector<void*>& outputs,
                    int64_t count,
                    const words& values)
{
    const auto as_word = [](const void* pointer) {
        return reinterpret_cast<std::uintptr_t>(pointer);
    };
    words arguments(word::ports);
    arguments[word::fault] = as_word(d_fault.data());
    arguments[word::count] = count;
    arguments[word::first] = d_position;
    std::transform(inputs.begin(), inputs.end(), std::back_inserter(arguments), as_word);
    std::transform(outputs.begin(), outputs.end(), std::back_inserter(arguments),
                   as_word);
    arguments.insert(arguments.end(), values.begin(), values.end());
    d_code.launch(d_stream, d_kernel.shape_for(count), arguments);
}

void runner::check() const
{
    const int fault = *static_cast<const volatile int*>(d_fault.data());
    if (fault == 0)
        return;
    const std::string& name = d_kernel.source().name();
    if (fault == fault_of_index)
        throw parameter_error(fmt::format(
            "an index in the kernel '{}' was above 0 or reached past lookback; "
            "correct it, or raise lookback",
            name));
    throw device_error(
        fmt::format("the kernel '{}' has failed on the CPU: {}", name,
                    fault == SIGFPE ? "it divided a whole number by zero"
                    : fault == SIGILL || fault == SIGTRAP
                        ? "it met a trap, a failed assertion or undefined behaviour"
                        : "it made an illegal memory access"));
}

} // namespace gr::gpudsp::kernels
