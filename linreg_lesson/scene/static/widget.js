// The entry point that anywidget calls.

export default {
  /**
   * Deliver the kernel's replies straight from the comm. anywidget discards every message for good
   * if this script took more than two seconds to load, as it can on a busy computer.
   * @param {{model: Model & {widget_manager: WidgetManager}}} context
   */
  initialize({ model }) {
    model.widget_manager.get_model(model.get("comm_id")).then((hostModel) =>
      hostModel.comm?.on_msg(({ content: { data }, buffers }) => {
        if (data.method === "custom") hostModel.trigger("msg:custom", data.content, buffers);
      }),
    );
  },

  /** @param {{model: Model, el: HTMLElement}} context */
  render({ model, el }) {
    const view = new SceneView(model, el);
    /** @param {Reply} reply @param {DataView[]} buffers */
    const onReply = (reply, [positions]) => {
      view.link.receive(reply);
      view.show(reply.scene, positions);
      const isInitialReply = reply.serial === 1;
      if (!isInitialReply)
        view.announce(reply.scene.readouts.map((pair) => pair.join(" ")).join(". "));
    };
    model.on("msg:custom", onReply);
    const { scene, positions } = model.get("opening");
    view.show(scene, positions);
    view.link.send({ type: "show" });
    return () => {
      model.off("msg:custom", onReply);
      view.dispose();
    };
  },
};
