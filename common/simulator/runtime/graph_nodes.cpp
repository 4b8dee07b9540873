// Adding each kind of node to a graph, and reading and changing its parameters.
#include "common/simulator/runtime/pools.hpp"
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

// Makes a node's task from the parameters that the program gave.
using Recipe = std::function<Task(Runtime&)>;

// Captures the call that would queue the same work, so that both are held to the same rules.
Recipe like_call(cudaGraphNodeType type, std::function<cudaError_t(cudaStream_t)> call) {
  return [type, call = std::move(call)](Runtime& state) {
    const auto capture = std::make_shared<Capture>();
    cudaStream_t stream = state.add_stream();
    stream->is_blocking = false;
    stream->capture = capture;
    const cudaError_t error = call(stream);
    state.streams.erase(stream);
    require(error == cudaSuccess, "The node's parameters are not valid.", error);
    Task task{type};
    for (auto& [number, node] : capture->graph->nodes)
      task.steps.push_back(std::move(node.task.steps.front()));
    return task;
  };
}

template <class Parameters>
const Parameters& given(const Parameters* parameters) {
  require(parameters != nullptr, "The pointer to the node's parameters is null.");
  return *parameters;
}

Recipe kernel_node(const cudaKernelNodeParams* parameters) {
  return [=](Runtime& state) {
    const cudaKernelNodeParams& launch = given(parameters);
    if (launch.extra != nullptr) throw Unsupported("kernel arguments in one packed buffer");
    return like_call(cudaGraphNodeTypeKernel, [&](cudaStream_t stream) {
      return cudaLaunchKernel(launch.func, launch.gridDim, launch.blockDim, launch.kernelParams,
                              launch.sharedMemBytes, stream);
    })(state);
  };
}

Recipe copy_node(const cudaMemcpy3DParms* parameters) {
  return [=](Runtime& state) {
    const cudaMemcpy3DParms& copy = given(parameters);
    Task task = like_call(cudaGraphNodeTypeMemcpy, [&](cudaStream_t stream) {
      return cudaMemcpy3DAsync(&copy, stream);
    })(state);
    task.copy = copy;
    return task;
  };
}

Recipe copy_node(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return like_call(cudaGraphNodeTypeMemcpy, [=](cudaStream_t stream) {
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
  });
}

Recipe fill_node(const cudaMemsetParams* parameters) {
  return [=](Runtime& state) {
    const cudaMemsetParams& fill = given(parameters);
    require(std::has_single_bit(fill.elementSize) && fill.elementSize <= 4,
            "The elements of a memset node have 1, 2 or 4 bytes.");
    require(fill.width > 0 && fill.height > 0, "The width or the height is 0.");
    Task task = like_call(cudaGraphNodeTypeMemset, [&](cudaStream_t stream) {
      return cudaMemset2DAsync(fill.dst, fill.pitch, static_cast<int>(fill.value),
                               fill.width * fill.elementSize, fill.height, stream);
    })(state);
    task.steps.front().value_bytes = fill.elementSize;
    return task;
  };
}

Recipe host_node(const cudaHostNodeParams* parameters) {
  return [=](Runtime& state) {
    const cudaHostNodeParams& host = given(parameters);
    return like_call(cudaGraphNodeTypeHost, [&](cudaStream_t stream) {
      return cudaLaunchHostFunc(stream, host.fn, host.userData);
    })(state);
  };
}

cudaError_t add_node(cudaGraphNode_t* result, cudaGraph_t handle, const cudaGraphNode_t* after,
                     std::size_t count, const Recipe& recipe) {
  return guarded([&](Runtime& state) {
    CUgraph_st& graph = graph_of(handle);
    Tickets earlier = numbers_in(graph, after, count);
    cudaGraphNode_t& node = result_at(result);
    node = handle_of(graph.add(recipe(state), std::move(earlier)));
  });
}

Node& of_type(Node& node, cudaGraphNodeType type) {
  require(node.task.type == type, "That node is of another kind.");
  return node;
}

void replace_task(Node& node, Task task) { of_type(node, task.type).task = std::move(task); }

cudaError_t set_node(cudaGraphNode_t node, const Recipe& recipe) {
  return guarded([&](Runtime& state) { replace_task(node_of(node), recipe(state)); });
}

cudaError_t set_node(cudaGraphExec_t executable, cudaGraphNode_t node, const Recipe& recipe) {
  return guarded(
      [&](Runtime& state) { replace_task(node_in(state, executable, node), recipe(state)); });
}

const Work& work_of(cudaGraphNode_t node, cudaGraphNodeType type) {
  return of_type(node_of(node), type).task.steps.front();
}

dim3 dim3_of(const Extent& extent) { return {extent.sides[0], extent.sides[1], extent.sides[2]}; }

cudaPitchedPtr pitched_pointer_of(const Rows& rows) {
  return {pointer_to(rows.address), rows.pitch, rows.width, rows.height};
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;
using std::size_t;

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
  return add_node(node, graph, after, count, [](Runtime&) { return Task{}; });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
  return add_node(node, graph, after, count, [&](Runtime&) {
    require(!graph_of(child).manages_memory(), "A child graph cannot allocate or free.",
            cudaErrorNotSupported);
    return Task{.type = cudaGraphNodeTypeGraph, .child = child->clone()};
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return guarded([&](Runtime&) {
    result_at(child) = of_type(node_of(node), cudaGraphNodeTypeGraph).task.child.get();
  });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return add_node(node, graph, after, count, kernel_node(parameters));
}
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return set_node(node, kernel_node(parameters));
}
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return set_node(executable, node, kernel_node(parameters));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle, cudaKernelNodeParams* parameters) {
  return guarded([&](Runtime&) {
    Node& node = of_type(node_of(handle), cudaGraphNodeTypeKernel);
    KernelCall& call = node.task.steps.front().call;
    const void* function = host_function_of(call);
    node.arguments.clear();
    for (const Kernel::Parameter& parameter : find_kernel(function).kernel->parameters)
      node.arguments.push_back(&call.parameters[parameter.offset]);
    result_at(parameters) = {const_cast<void*>(function), dim3_of(call.grid), dim3_of(call.block),
                             static_cast<unsigned>(call.dynamic_shared_bytes),
                             node.arguments.data()};
  });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
  return add_node(node, graph, after, count, copy_node(parameters));
}
cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* parameters) {
  return set_node(node, copy_node(parameters));
}
cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return set_node(executable, node, copy_node(parameters));
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return guarded([&](Runtime&) {
    const Task& task = of_type(node_of(node), cudaGraphNodeTypeMemcpy).task;
    const Work copy = task.steps.empty() ? Work{} : task.steps.front();
    result_at(parameters) =
        task.copy.value_or(cudaMemcpy3DParms{.srcPtr = pitched_pointer_of(copy.from),
                                             .dstPtr = pitched_pointer_of(copy.to),
                                             .extent = {copy.to.width, copy.to.height, 1},
                                             .kind = cudaMemcpyDefault});
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind kind) {
  return add_node(node, graph, after, count, copy_node(to, from, bytes, kind));
}
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return set_node(node, copy_node(to, from, bytes, kind));
}
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return set_node(executable, node, copy_node(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* after, size_t count,
                                           const void* symbol, const void* from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return add_node(node, graph, after, count,
                  like_call(cudaGraphNodeTypeMemcpy, [&](cudaStream_t stream) {
                    return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, stream);
                  }));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* after, size_t count, void* to,
                                             const void* symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
  return add_node(node, graph, after, count,
                  like_call(cudaGraphNodeTypeMemcpy, [&](cudaStream_t stream) {
                    return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, stream);
                  }));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* parameters) {
  return add_node(node, graph, after, count, fill_node(parameters));
}
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return set_node(node, fill_node(parameters));
}
cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return set_node(executable, node, fill_node(parameters));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return guarded([&](Runtime&) {
    const Work& fill = work_of(node, cudaGraphNodeTypeMemset);
    result_at(parameters) = {pointer_to(fill.to.address),       fill.to.pitch,
                             static_cast<unsigned>(fill.value), fill.value_bytes,
                             fill.to.width / fill.value_bytes,  fill.to.height};
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return add_node(node, graph, after, count, host_node(parameters));
}
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return set_node(node, host_node(parameters));
}
cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return set_node(executable, node, host_node(parameters));
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return guarded([&](Runtime&) {
    const auto* call = work_of(node, cudaGraphNodeTypeHost).host_function.target<HostCall>();
    result_at(parameters) = {call->fn, call->userData};
  });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return add_node(node, graph, after, count, [&](Runtime& state) {
    require_device_pool(given(parameters).poolProps);
    require(parameters->bytesize > 0, "The size is 0.");
    return like_call(cudaGraphNodeTypeMemAlloc, [&](cudaStream_t stream) {
      return cudaMallocAsync(&parameters->dptr, parameters->bytesize, stream);
    })(state);
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* after, size_t count, void* pointer) {
  return add_node(node, graph, after, count,
                  like_call(cudaGraphNodeTypeMemFree,
                            [&](cudaStream_t stream) { return cudaFreeAsync(pointer, stream); }));
}
