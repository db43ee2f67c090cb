// Plans for C++11. Include cublasx.hpp rather than this file.
#ifndef CUBLASX_PLANS_HPP
#define CUBLASX_PLANS_HPP

namespace cublasx {

// The handle of cublasx_get_lt_handle().
inline cublasLtHandle_t lt_handle() {
    cublasLtHandle_t found = nullptr;
    check(cublasx_get_lt_handle(&found), "cublasx_get_lt_handle");
    return found;
}

// The type of alpha and beta that goes with data of type T.
template <typename T>
using scale_of = typename std::conditional<CUBLASX_IS_NARROW(tag<T>::value), float, T>::type;

// Owns a plan for data of type T and scalars of type Scale. Move-only.
template <typename T, typename Scale = scale_of<T>>
class plan {
  public:
    using data = T;

    plan() = default;
    explicit plan(cublasx_plan *owned) noexcept : plan_(owned) {}
    const cublasx_plan *get() const noexcept { return plan_.get(); }
    explicit operator bool() const noexcept { return plan_ != nullptr; }

    // The options of the C builders. A compute type of 0 is the usual one for these types.
    static cublasx_plan_options options(bool has_bias, cublasx_activation activation, cublasComputeType_t compute) {
        using tags = gemm_tags<T, T, Scale>;
        const bool is_usual = compute == cublasComputeType_t{};
        return {tags::input,  is_usual && tags::scalar == CUDA_R_16F ? CUBLAS_COMPUTE_16F : compute,
                tags::scalar, has_bias,
                activation,   CUBLAS_POINTER_MODE_HOST};
    }

  private:
    struct deleter {
        void operator()(cublasx_plan *owned) const noexcept { cublasx_destroy_plan(owned); }
    };
    std::unique_ptr<cublasx_plan, deleter> plan_;
};

// These three are the C functions, and throw cublasx::error where those fail.
template <typename T, typename Scale = scale_of<T>>
plan<T, Scale> build_plan(cublasLtHandle_t lt, int64_t outer_size, int64_t in_features, int64_t out_features,
                          bool has_bias = false, cublasx_activation activation = CUBLASX_NO_ACTIVATION,
                          cublasComputeType_t compute = {}) {
    const cublasx_plan_options options = plan<T, Scale>::options(has_bias, activation, compute);
    cublasx_plan *built = nullptr;
    check(cublasx_build_plan(lt, outer_size, in_features, out_features, &options, &built), "cublasx_build_plan");
    return plan<T, Scale>(built);
}

template <typename T, typename Scale = scale_of<T>>
plan<T, Scale> build_strided_plan(cublasLtHandle_t lt, cublasx_layout a, cublasx_layout b, cublasx_layout c,
                                  cublasOperation_t transa, cublasOperation_t transb, int64_t batch = 1,
                                  cublasx_order order = CUBLASX_ROW_MAJOR, bool has_bias = false,
                                  cublasx_activation activation = CUBLASX_NO_ACTIVATION,
                                  cublasComputeType_t compute = {}) {
    const cublasx_plan_options options = plan<T, Scale>::options(has_bias, activation, compute);
    cublasx_plan *built = nullptr;
    check(cublasx_build_strided_plan(lt, a, b, c, transa, transb, batch, order, &options, &built),
          "cublasx_build_strided_plan");
    return plan<T, Scale>(built);
}

template <typename T, typename Scale>
void execute_plan(cublasLtHandle_t lt, const plan<T, Scale> &built, const Scale *alpha, const T *A, const T *B,
                  const Scale *beta, T *C, const typename plan<T, Scale>::data *bias = nullptr,
                  cudaStream_t stream = nullptr, void *workspace = nullptr, size_t workspace_bytes = 0) {
    check(cublasx_execute_plan(lt, built.get(), alpha, A, B, beta, C, bias, stream, workspace, workspace_bytes),
          "cublasx_execute_plan");
}

} // namespace cublasx

#endif
