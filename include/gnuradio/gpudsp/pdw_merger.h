// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// One recording searched in overlapping slices. docs/scaling.md gives the method.

#include <gnuradio/gpudsp/emitters.h>
#include <gnuradio/gpudsp/options.h>

#include <memory>

namespace gr::gpudsp {

class iq_recording;

/// Positions count from the first sample of the recording's chosen part.
struct recording_slice {
    std::int64_t first;                ///< to read
    std::optional<std::int64_t> count; ///< to read; all that is left if unset
    std::int64_t frames_before;        ///< for the detector's floor_options
    std::int64_t own_first;            ///< the pulses that start from here on are its own
    std::optional<std::int64_t> own_end; ///< unset for the last slice
};

/// Cuts a recording into slices, and writes their PDWs as one run over it would.
class GPUDSP_API pdw_merger
{
public:
    struct options : clock_options, sorting_options {
        std::vector<std::string> outputs;
        bool emitters = false;
        std::optional<std::int64_t> slice_samples; ///< one slice if unset
        std::int64_t grain = 1; ///< the hop of a filter before the detector
    };

    static std::unique_ptr<pdw_merger> make(std::shared_ptr<const iq_recording> recording,
                                            const options& settings);
    virtual ~pdw_merger() = default;

    virtual recording_slice slice_from(std::int64_t own_first) const = 0;

    /// Takes all that a detector found in the next slice. Where that cannot be trusted,
    /// it takes none, and returns a longer slice to search in its place.
    virtual std::optional<recording_slice>
    add(const recording_slice& slice, const pdw* words, std::int64_t count) = 0;

    /// Completes the files, once the last slice is in and has ended at `samples`.
    virtual void finish(std::int64_t samples) = 0;

    /// After a failure, leaves the files readable.
    virtual void abandon() = 0;

    /// Only the pulses, gaps and retunes are counted.
    virtual detector_statistics statistics() const = 0;
    virtual std::vector<emitter_summary> emitters() const = 0;
};

} // namespace gr::gpudsp
