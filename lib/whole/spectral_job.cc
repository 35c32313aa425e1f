// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/metered_call.h"
#include "spectral/separation.h"
#include "whole/array_drain.h"
#include "whole/array_feed.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace gr::gpudsp {
namespace {

class spectral_job_impl final : public spectral_job
{
public:
    spectral_job_impl(task work, const array_shape& input, const options& settings)
        : d_name(work == task::stft    ? "arrays.stft"
                 : work == task::istft ? "arrays.istft"
                                       : "arrays.hpss"),
          d_input(input),
          d_stream(settings.device, input.gpu)
    {
        framing frames(settings, settings, settings, settings, settings.win_length);
        frames.centred = settings.center;
        frames.closes = work == task::separate; // a spectrogram has librosa's shape
        if (work != task::istft && frames.frames_in(input.count) == 0)
            throw parameter_error(
                fmt::format("fft_size is {}, but there are only {} samples, and they are "
                            "not centred; give a smaller one",
                            frames.size, input.count));
        d_taken_bytes = d_given_bytes = frames.sample_bytes();

        if (work == task::stft) {
            d_stage = std::make_unique<forward_stage>(*d_stream, frames);
            d_given_bytes = frames.spectrum_bytes();
            d_output_count = frames.frames_in(input.count);
        } else if (work == task::istft) {
            auto inverse = std::make_unique<inverse_stage>(*d_stream, frames);
            inverse->set_length(settings.length);
            d_taken_bytes = frames.spectrum_bytes();
            d_output_count = inverse->output_count(input.count, true);
            d_stage = std::move(inverse);
        } else {
            auto separation =
                std::make_unique<separation_stage>(*d_stream, frames, settings);
            if (settings.mask)
                separation->mask().give_masks();
            d_output_count = input.count;
            d_stage = std::move(separation);
        }
    }

    int64_t output_count() const override { return d_output_count; }

    std::shared_ptr<char> fast_host_memory(std::size_t bytes) const override
    {
        return pinned_result((*d_stream).owner(), bytes);
    }

    void run(const void* input, const std::vector<void*>& outputs) override
    {
        if (d_output_count == 0 || d_input.channels == 0)
            return;
        metered_call call(d_name, *d_stream);
        call.set_batch(d_input.channels * d_input.count);
        drains to;
        for (std::size_t index = 0; index < std::min(outputs.size(), to.size()); ++index)
            if (outputs[index] != nullptr)
                to[index].emplace(*d_stream, outputs[index], d_input.gpu);

        // Short channels go several to a call, and long ones in several calls.
        const int64_t count = d_input.count;
        const int64_t batch = batch_items();
        const int64_t together = batch / (count + d_stage->pace().overhead);
        array_feed feed(*d_stream, { input, d_input.channels * count, d_input.gpu },
                        d_taken_bytes, together > 0 ? together * count : batch);
        int64_t position = 0;
        for (bool last = false; !last;) {
            const auto items = feed.next();
            last = items.last;
            const auto* next = static_cast<const char*>(items.data);
            for (int64_t left = items.count; left > 0;) {
                const int64_t channels = together > 0 ? left / count : 1;
                const int64_t taken = std::min(left, count - position);
                if (position == 0)
                    d_stage->reset(channels);
                position = (position + taken) % count;
                push(next, taken, position == 0, channels, to);
                next += channels * taken * d_taken_bytes;
                left -= channels * taken;
            }
        }
        for (int64_t channel = 0; count == 0 && channel < d_input.channels; ++channel) {
            d_stage->reset(1);
            push(nullptr, 0, true, 1, to);
        }
        for (auto& drain : to)
            if (drain)
                drain->finish();
    }

private:
    using drains = std::array<std::optional<array_drain>, mask_output::parts>;

    /// Across a link, smaller batches let the upload, the work and the download overlap.
    int64_t batch_items() const
    {
        const int64_t usual = d_stage->pace().batch;
        if (lies_on((*d_stream).owner(), d_input.gpu))
            return usual;
        int64_t batch = usual;
        while (batch > usual / 8 && batch > 1 &&
               6 * batch > d_input.channels * d_input.count)
            batch /= 2;
        return batch;
    }

    void push(const void* items, int64_t count, bool last, int64_t channels, drains& to)
    {
        do {
            const int64_t bytes =
                channels * d_stage->output_count(count, last) * d_given_bytes;
            stage_outputs outputs{};
            for (std::size_t index = 0; index < to.size(); ++index)
                if (auto& drain = to[index])
                    outputs[index] = drain->claim(bytes);
            d_stage->push(items, std::exchange(count, 0), last, outputs);
            for (auto& drain : to)
                if (drain)
                    drain->commit();
        } while (last && !d_stage->finished());
    }

    std::string d_name;
    array_shape d_input;
    array_stream d_stream;
    std::unique_ptr<stage> d_stage;
    std::size_t d_taken_bytes;
    std::size_t d_given_bytes;
    int64_t d_output_count;
};

} // namespace

std::unique_ptr<spectral_job>
spectral_job::make(task work, const array_shape& input, const options& settings)
{
    return std::make_unique<spectral_job_impl>(work, input, validated(settings));
}

} // namespace gr::gpudsp
