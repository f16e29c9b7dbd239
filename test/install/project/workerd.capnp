using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (services = [(name = "main", worker = (
  compatibilityDate = "2024-01-01",
  modules = [
    (name = "main.js", esModule = embed "out/workerd/cloudflare.js"),
    (name = "pqmagic.wasm", wasm = embed "out/workerd/pqmagic.wasm"),
  ],
))]);
