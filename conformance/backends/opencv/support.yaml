gaps:
  - reason: At a ratio that is not whole, INTER_AREA takes at most four channels.
    routes: INTER_AREA
    message: "*cn <= 4*"
    where: {layout: NHWC, shape: {at: {1: {min: 5}}}}
