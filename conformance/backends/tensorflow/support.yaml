versions: ">=2.18"
gaps:
  - reason: A broadcast has at most five axes, once alike neighbours are joined.
    message: "*Broadcast between*is not supported yet*"
    where: {op: eltwise, broadcast: true, rank: {min: 6}}
