// SPDX-License-Identifier: GPL-3.0-or-later
// The native half of gpudsp.ring_block.

#include "array_memory.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/gpudsp/ring_block.h>

namespace gr::gpudsp::bindings {
namespace {

class python_block final : public ring_block
{
public:
    python_block(const std::string& name,
                 const std::vector<std::size_t>& input_bytes,
                 const std::vector<std::size_t>& output_bytes,
                 const std::string& device)
        : ring_block(name, input_bytes, output_bytes, device)
    {
    }

    /// A method of the Python object, which so lives while a flowgraph holds the block.
    py::object callback;

    /// Until a flowgraph holds the block, that reference is a cycle for Python to
    /// collect.
    static void take_part_in_collection(PyHeapTypeObject* heap_type)
    {
        PyTypeObject& type = heap_type->ht_type;
        type.tp_flags |= Py_TPFLAGS_HAVE_GC;
        type.tp_traverse = [](PyObject* self, visitproc visit, void* arg) {
            Py_VISIT(Py_TYPE(self));
            if (const python_block* own = of(self);
                own != nullptr && own->weak_from_this().use_count() == 1)
                Py_VISIT(own->callback.ptr());
            return 0;
        };
        type.tp_clear = [](PyObject* self) {
            if (python_block* own = of(self))
                own->callback = py::object();
            return 0;
        };
    }

private:
    /// Null before __init__().
    static python_block* of(PyObject* self)
    {
        auto* instance = reinterpret_cast<py::detail::instance*>(self);
        if (!instance->simple_layout && instance->nonsimple.values_and_holders == nullptr)
            return nullptr;
        const auto held = instance->get_value_and_holder();
        return held.holder_constructed() ? held.value_ptr<python_block>() : nullptr;
    }

    /// Keeps the rings mapped under an array that outlives its call.
    std::shared_ptr<void> buffers() const
    {
        auto all = std::make_shared<std::vector<gr::buffer_sptr>>();
        for (int port = 0; port < detail()->ninputs(); ++port)
            all->push_back(detail()->input(port)->buffer());
        for (int port = 0; port < detail()->noutputs(); ++port)
            all->push_back(detail()->output(port));
        return all;
    }

    std::int64_t work(const batch& items) override
    {
        const auto owner = buffers();
        const auto spans = [&](const auto& ports, const gr::io_signature& sizes) {
            std::vector<result_bytes> all;
            all.reserve(ports.size());
            for (int port = 0; port < static_cast<int>(ports.size()); ++port)
                all.push_back(
                    { { owner, const_cast<void*>(static_cast<const void*>(ports[port])) },
                      static_cast<std::size_t>(items.count *
                                               sizes.sizeof_stream_item(port)) });
            return all;
        };
        const py::gil_scoped_acquire locked;
        try {
            const py::object result =
                callback(spans(items.inputs, *input_signature()),
                         spans(items.outputs, *output_signature()), items.count,
                         items.first, reinterpret_cast<std::uintptr_t>(items.stream));
            return result.cast<std::int64_t>();
        } catch (const py::error_already_set& raised) {
            // As text, since a kept error is read and dropped where the GIL cannot be
            // had.
            const auto lines = py::module_::import("traceback")
                                   .attr("format_exception")(
                                       raised.type(), raised.value(),
                                       raised.trace() ? raised.trace() : py::none());
            const py::object text = py::str("").attr("join")(lines).attr("rstrip")().attr(
                "encode")("utf-8", "replace");
            throw gpudsp::error("the work of " + name() + " has failed:\n" +
                                text.cast<std::string>());
        }
    }
};

} // namespace

void bind_python_block(py::module_& module)
{
    py::class_<python_block, block, std::shared_ptr<python_block>>(
        module, "python_block",
        py::custom_type_setup(python_block::take_part_in_collection))
        .def(py::init(
            [](const std::string& name, const std::vector<std::size_t>& input_bytes,
               const std::vector<std::size_t>& output_bytes, const std::string& device) {
                return gnuradio::make_block_sptr<python_block>(name, input_bytes,
                                                               output_bytes, device);
            }))
        .def_readwrite("_callback", &python_block::callback);
}

} // namespace gr::gpudsp::bindings
