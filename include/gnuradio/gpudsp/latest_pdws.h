// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/block.h>
#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp {

/// A sink that keeps the newest PDWs for a display. Unlike a block in Python, it runs on
/// while a busy GUI holds the interpreter's lock.
class GPUDSP_API latest_pdws : public block
{
public:
    using sptr = std::shared_ptr<latest_pdws>;

    /// Keeps the last `history`.
    static sptr make(std::int64_t history);

    /// PDWs so far. This and pdws() are safe from any thread.
    virtual std::int64_t count() const = 0;

    /// A copy of those that are kept, oldest first.
    virtual std::vector<pdw> pdws() const = 0;

protected:
    using block::block;
};

} // namespace gr::gpudsp
