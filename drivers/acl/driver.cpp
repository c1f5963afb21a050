// Arm Compute Library's NEScale as an external program: see docs/backends/protocol.md.

#include <arm_compute/core/Utils.h>
#include <arm_compute/core/Version.h>
#include <arm_compute/runtime/NEON/functions/NEScale.h>
#include <arm_compute/runtime/Scheduler.h>
#include <arm_compute/runtime/Tensor.h>

#include <iostream>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

using namespace arm_compute;
using nlohmann::json;

namespace {

struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Convention {
    InterpolationPolicy interpolation;
    SamplingPolicy sampling;
    bool align_corners;
};

// By mode, coordinates and, for nearest, rounding.
const std::map<std::string, Convention> CONVENTIONS = {
    {"linear half_pixel", {InterpolationPolicy::BILINEAR, SamplingPolicy::CENTER, false}},
    {"linear asymmetric", {InterpolationPolicy::BILINEAR, SamplingPolicy::TOP_LEFT, false}},
    {"linear align_corners", {InterpolationPolicy::BILINEAR, SamplingPolicy::TOP_LEFT, true}},
    {"nearest half_pixel round_prefer_ceil", {InterpolationPolicy::NEAREST_NEIGHBOR, SamplingPolicy::CENTER, false}},
    {"nearest tf_half_pixel_for_nn floor", {InterpolationPolicy::NEAREST_NEIGHBOR, SamplingPolicy::CENTER, false}},
    {"nearest asymmetric floor", {InterpolationPolicy::NEAREST_NEIGHBOR, SamplingPolicy::TOP_LEFT, false}},
    {"nearest align_corners round_prefer_ceil", {InterpolationPolicy::NEAREST_NEIGHBOR, SamplingPolicy::TOP_LEFT, true}},
    {"area half_pixel", {InterpolationPolicy::AREA, SamplingPolicy::CENTER, false}},
};
const std::map<std::string, BorderMode> BORDERS = {
    {"replicate", BorderMode::REPLICATE}, {"constant", BorderMode::CONSTANT}, {"undefined", BorderMode::UNDEFINED}};
const std::map<std::string, DataType> TYPES = {
    {"float32", DataType::F32},
    {"float16", DataType::F16},
    {"uint8", DataType::U8},
    {"int16", DataType::S16},
    {"quantized uint8", DataType::QASYMM8},
    {"quantized int8", DataType::QASYMM8_SIGNED},
};
const std::set<std::string> CASE_KEYS = {
    "name", "op", "dtype", "layout", "inputs", "output_quant", "before", "mode", "size", "scale", "axes",
    "coordinates", "roi", "rounding", "border", "border_value", "cubic_a", "lobes", "antialias", "aspect"};
const std::set<std::string> INPUT_KEYS = {"shape", "quant"};
const std::map<std::string, size_t> ELEMENT_BYTES = {
    {"bool", 1}, {"int8", 1}, {"uint8", 1}, {"int16", 2}, {"uint16", 2}, {"float16", 2}, {"bfloat16", 2},
    {"int32", 4}, {"uint32", 4}, {"float32", 4}, {"int64", 8}, {"uint64", 8}, {"float64", 8}};

template <typename T>
T look_up(const std::map<std::string, T>& table, const std::string& key, const std::string& what) {
    const auto found = table.find(key);
    if (found == table.end()) throw Unsupported("NEScale has no " + what + key);
    return found->second;
}

void require_known(const json& object, const std::set<std::string>& keys) {
    for (const auto& item : object.items())
        if (!keys.count(item.key())) throw Unsupported("has nothing for " + item.key());
}

// The library lists dimensions innermost first.
TensorInfo tensor_info(const json& spec, const std::vector<size_t>& nchw, const json& quant) {
    const bool nhwc = spec["layout"] == "NHWC";
    const TensorShape shape =
        nhwc ? TensorShape(nchw[1], nchw[3], nchw[2], nchw[0]) : TensorShape(nchw[3], nchw[2], nchw[1], nchw[0]);
    const std::string type = (quant.is_null() ? "" : "quantized ") + spec["dtype"].get<std::string>();
    TensorInfo info(shape, 1, look_up(TYPES, type, ""));
    info.set_data_layout(nhwc ? DataLayout::NHWC : DataLayout::NCHW);
    if (!quant.is_null())
        info.set_quantization_info(QuantizationInfo(quant["scale"].get<float>(), quant["zero_point"].get<int>()));
    return info;
}

std::string describe(const TensorInfo& info) {
    std::ostringstream text;
    text << string_from_data_type(info.data_type()) << " " << string_from_data_layout(info.data_layout())
         << " TensorShape(" << info.dimension(0) << ", " << info.dimension(1) << ", " << info.dimension(2) << ", "
         << info.dimension(3) << ")";
    if (!info.quantization_info().empty()) {
        const auto quant = info.quantization_info().uniform();
        text << " QuantizationInfo(" << quant.scale << ", " << quant.offset << ")";
    }
    return text.str();
}

// The arguments of NEScale::configure for one case.
struct Arguments {
    TensorInfo input, output;
    ScaleKernelInfo info;
    std::string text;
};

Arguments translate(const json& spec) {
    if (spec["op"] != "resize") throw Unsupported("this driver runs NEScale only");
    const json& tensor = spec["inputs"][0];
    require_known(spec, CASE_KEYS);
    require_known(tensor, INPUT_KEYS);
    if (spec["size"].is_null() || spec["aspect"] != "stretch") throw Unsupported("NEScale takes output lengths only");
    if (spec["antialias"] == true) throw Unsupported("NEScale has no antialias");

    const std::vector<size_t> shape = tensor["shape"];
    std::vector<size_t> resized = shape;
    for (size_t i = 0; i < spec["axes"].size(); ++i) {
        const size_t axis = spec["axes"][i];
        if (shape.size() != 4 || axis < 2) throw Unsupported("NEScale resizes the height and width of 4-D tensors");
        resized[axis] = spec["size"][i];
    }

    std::string name = spec["mode"].get<std::string>() + " " + spec["coordinates"].get<std::string>();
    if (spec["mode"] == "nearest") name += " " + spec["rounding"].get<std::string>();
    const Convention convention = look_up(CONVENTIONS, name, "");
    const BorderMode border = look_up(BORDERS, spec["border"], "border ");
    const TensorInfo input = tensor_info(spec, shape, tensor.value("quant", json()));
    const TensorInfo output = tensor_info(spec, resized, spec.value("output_quant", json()));
    // With the identity quantization, the value is taken as a raw code.
    const PixelValue constant(spec["border_value"].get<double>(), input.data_type(), QuantizationInfo(1.f, 0));
    const ScaleKernelInfo info(convention.interpolation, border, constant, convention.sampling,
                               /*use_padding=*/true, convention.align_corners);

    std::ostringstream text;
    text << std::boolalpha << "NEScale::configure(" << describe(input) << ", " << describe(output)
         << ", ScaleKernelInfo(" << string_from_interpolation_policy(info.interpolation_policy) << ", "
         << string_from_border_mode(border) << ", PixelValue(" << spec["border_value"].get<double>() << "), "
         << (info.sampling_policy == SamplingPolicy::CENTER ? "CENTER" : "TOP_LEFT")
         << ", use_padding=" << info.use_padding << ", align_corners=" << info.align_corners << "))";
    return {input, output, info, text.str()};
}

// Tensors are padded, so only each innermost row is contiguous.
template <typename Visit>
void for_each_row(Tensor& tensor, Visit visit) {
    const ITensorInfo& info = *tensor.info();
    for (size_t n = 0; n < info.dimension(3); ++n)
        for (size_t z = 0; z < info.dimension(2); ++z)
            for (size_t y = 0; y < info.dimension(1); ++y)
                visit(reinterpret_cast<char*>(tensor.ptr_to_element(Coordinates(0, y, z, n))),
                      info.dimension(0) * info.element_size());
}

struct Operator {
    Tensor input, output;
    NEScale scale;
    std::string text;

    explicit Operator(const Arguments& arguments) : text(arguments.text) {
        const Status status = NEScale::validate(&arguments.input, &arguments.output, arguments.info);
        if (!status) {
            // The description opens with "in function file:line: ".
            const std::string reason = status.error_description();
            throw Unsupported("NEScale::validate refuses it: " + reason.substr(reason.find(": ") + 2));
        }
        input.allocator()->init(arguments.input);
        output.allocator()->init(arguments.output);
        scale.configure(&input, &output, arguments.info);  // Settles the padding, so it precedes allocation.
        input.allocator()->allocate();
        output.allocator()->allocate();
    }

    std::string run(const char* source) {
        for_each_row(input, [&](char* row, size_t bytes) { std::copy_n(std::exchange(source, source + bytes), bytes, row); });
        scale.run();
        std::string result;
        for_each_row(output, [&](char* row, size_t bytes) { result.append(row, bytes); });
        return result;
    }

    json output_shape() const {
        const ITensorInfo& info = *output.info();
        return {info.dimension(3), info.dimension(2), info.dimension(1), info.dimension(0)};
    }
};

std::string read_tensors(const json& request) {
    size_t total = 0;
    for (const json& tensor : request["tensors"]) {
        size_t bytes = ELEMENT_BYTES.at(tensor["dtype"]);
        for (const size_t length : tensor["shape"]) bytes *= length;
        total += bytes;
    }
    std::string data(total, '\0');
    std::cin.read(&data[0], total);
    return data;
}

void send(const json& message, const std::string& data = "") { std::cout << message << '\n' << data << std::flush; }

std::string library_version() {
    const std::string build = build_information(), key = "arm_compute_version=v";
    return build.substr(key.size(), build.find(' ') - key.size());
}

}  // namespace

int main() {
    std::ios::sync_with_stdio(false);
    Scheduler::get().set_num_threads(1);
    send({{"protocol", 1}, {"name", "acl"}, {"version", library_version()}, {"device", "NEON"}});

    std::unique_ptr<Operator> instance;
    for (std::string line; std::getline(std::cin, line);) {
        const json request = json::parse(line);
        const std::string data = read_tensors(request);
        std::string call;
        try {
            const Arguments arguments = translate(request["case"]);
            call = arguments.text;
            // NEScale is configured once, so it is shared only by steps with the same arguments.
            if (request["same_instance"] != true || !instance || instance->text != call)
                instance = std::make_unique<Operator>(arguments);
            const std::string result = instance->run(data.data());
            const json tensor = {{"dtype", request["case"]["dtype"]}, {"shape", instance->output_shape()}};
            send({{"status", "ok"}, {"call", call}, {"tensors", json::array({tensor})}}, result);
        } catch (const Unsupported& reason) {
            send({{"status", "unsupported"}, {"message", reason.what()}});
        } catch (const std::exception& error) {
            send({{"status", "error"}, {"message", error.what()}, {"call", call}});
        }
    }
}
