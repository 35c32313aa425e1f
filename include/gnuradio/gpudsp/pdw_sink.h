// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/block.h>
#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp {

/// Writes PDWs to a CSV file as they arrive. The path "-" is standard output, where a
/// terminal gets aligned columns. The file is emptied when the flowgraph first starts;
/// later runs append to it.
class GPUDSP_API pdw_sink : public block
{
public:
    using sptr = std::shared_ptr<pdw_sink>;

    static sptr make(const std::string& path);

    /// Rows written so far.
    virtual std::int64_t count() const = 0;

protected:
    using block::block;
};

} // namespace gr::gpudsp
