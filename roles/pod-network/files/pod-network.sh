#!/bin/sh
# Connects this node's pods to those of every other node, through VXLAN.
# It needs NODE_NAME, NODE_IP, POD_SUBNET, PORT and CNI_FILE, and the host's ip, bridge, iptables and kubectl.
set -eu
device=pods.vxlan
trap 'exit 0' TERM

# Each node's MAC address follows from its subnet, so the nodes need not tell each other.
mac_of() {
  # shellcheck disable=SC2046,SC2183 # The address is split into its four numbers.
  printf '02:50:%02x:%02x:%02x:%02x' $(echo "${1%/*}" | tr . ' ')
}

create_device() {
  case $(ip -details link show $device 2> /dev/null) in
    *"mtu $mtu "*"$(mac_of "$subnet")"*"local $NODE_IP "*"dstport $PORT "*) ;;
    *)
      ip link delete $device 2> /dev/null || true
      ip link add $device address "$(mac_of "$subnet")" mtu "$mtu" type vxlan id 1 local "$NODE_IP" dstport "$PORT" nolearning
      ;;
  esac
  ip address replace "${subnet%/*}/32" dev $device
  ip link set $device up
}

add_rule() {
  table=$1
  shift
  iptables --wait --table "$table" --check "$@" --match comment --comment pod-network 2> /dev/null ||
    iptables --wait --table "$table" --append "$@" --match comment --comment pod-network
}

add_rules() {
  add_rule nat POSTROUTING --source "$POD_SUBNET" ! --destination "$POD_SUBNET" --jump MASQUERADE
  add_rule filter FORWARD --source "$POD_SUBNET" --jump ACCEPT
  add_rule filter FORWARD --destination "$POD_SUBNET" --jump ACCEPT
}

# Reads lines of EVENT NAME SUBNET ADDRESS. A node that lacks one of the last two comes again once it has it.
route_nodes() {
  while read -r event name other address _; do
    case "$other $address" in *.*/*' '*.*) ;; *) continue ;; esac
    [ "$name" != "$NODE_NAME" ] || continue
    if [ "$event" = DELETED ]; then
      ip route delete "$other" dev $device || true
      ip neighbour delete "${other%/*}" dev $device || true
      bridge fdb delete "$(mac_of "$other")" dev $device || true
    else
      bridge fdb replace "$(mac_of "$other")" dev $device dst "$address" self permanent
      ip neighbour replace "${other%/*}" lladdr "$(mac_of "$other")" dev $device nud permanent
      ip route replace "$other" via "${other%/*}" dev $device onlink
    fi
  done
}

# The node turns Ready once this file exists.
write_cni_configuration() {
  cat > "$CNI_FILE.new" <<JSON
{
  "cniVersion": "1.0.0",
  "name": "pod-network",
  "plugins": [
    {
      "type": "bridge", "bridge": "pods0", "mtu": $mtu, "isDefaultGateway": true, "forceAddress": true, "hairpinMode": true,
      "ipam": { "type": "host-local", "ranges": [[{ "subnet": "$subnet" }]] }
    },
    { "type": "portmap", "capabilities": { "portMappings": true } }
  ]
}
JSON
  mv "$CNI_FILE.new" "$CNI_FILE"
}

watch_nodes() {
  timeout 300 kubectl get nodes --watch --output-watch-events \
    --output='jsonpath={.type} {.object.metadata.name} {.object.spec.podCIDR} {.object.status.addresses[?(@.type=="InternalIP")].address}{"\n"}'
}

converge() {
  until subnet=$(timeout 10 kubectl get node "$NODE_NAME" --output='jsonpath={.spec.podCIDR}') && [ -n "$subnet" ]; do
    echo "Waiting for the subnet of $NODE_NAME."
    sleep 1
  done
  uplink=$(ip -oneline address show to "$NODE_IP" | awk '{ print $2; exit }')
  # VXLAN adds 50 bytes to each packet.
  mtu=$(($(cat "/sys/class/net/$uplink/mtu") - 50))
  create_device
  add_rules
  write_cni_configuration
  touch /ready
  # A watch starts with every node. It ends after five minutes, and the next round repairs what others have removed.
  watch_nodes | route_nodes
}

# In the background, since a shell handles a signal only between its commands.
while :; do
  converge &
  wait $!
  sleep 1
done
