using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (services = [(name = "main", worker = (
  compatibilityDate = "2024-01-01",
  modules = [
    (name = "main.js", esModule = embed "out/workerd/cloudflare.js"),
    (name = "ml-kem.wasm", wasm = embed "out/workerd/ml-kem.wasm"),
    (name = "ml-dsa.wasm", wasm = embed "out/workerd/ml-dsa.wasm"),
    (name = "hybrid.wasm", wasm = embed "out/workerd/hybrid.wasm"),
  ],
))]);
