// A camera shown in a <video>, and JPEG frames from it. Frames are never mirrored.

const REMEMBERED = "facegate.camera";
const CAUSES = {
  NotAllowedError: "denied",
  SecurityError: "denied",
  NotFoundError: "missing",
  OverconstrainedError: "missing",
};

/** `code` is "insecure", "denied", "missing", "busy" or "lost". */
export class CameraError extends Error {
  constructor(code) {
    super(`camera ${code}`);
    this.code = code;
  }
}

export class Camera {
  #video;
  #picker;
  #canvas = document.createElement("canvas");

  /** `picker` is an optional <select>. It stays disabled unless there is a choice. */
  constructor(video, picker) {
    this.#video = video;
    this.#picker = picker;
    // Without these, Safari on an iPhone shows a still or goes full screen.
    video.muted = video.playsInline = true;
  }

  get running() {
    return this.#video.srcObject?.active ?? false;
  }

  /** Start the camera that was picked, now or on an earlier visit, or else the front one. */
  async start() {
    if (!isSecureContext) throw new CameraError("insecure");
    if (!navigator.mediaDevices) throw new CameraError("missing");
    this.stop();
    const picked = this.#picker?.value;
    const wanted = picked
      ? { deviceId: { exact: picked } }
      : { deviceId: localStorage.getItem(REMEMBERED) ?? undefined, facingMode: "user" };
    try {
      this.#video.srcObject = await navigator.mediaDevices.getUserMedia({
        video: { width: 640, height: 480, ...wanted },
      });
      await this.#video.play();
      if (picked) localStorage.setItem(REMEMBERED, picked);
    } catch (error) {
      this.stop();
      throw new CameraError(CAUSES[error.name] ?? "busy");
    } finally {
      // Also after a failure: another camera may be free.
      await this.#listCameras();
    }
  }

  stop() {
    for (const track of this.#video.srcObject?.getTracks() ?? []) track.stop();
    this.#video.srcObject = null;
  }

  /** The present picture as a JPEG Blob, reduced so that its shorter side is at most `side`. */
  async frame(side = 360) {
    const { videoWidth, videoHeight } = this.#video;
    if (!this.running || !videoWidth) throw new CameraError("lost");
    const scale = Math.min(1, side / Math.min(videoWidth, videoHeight));
    const canvas = this.#canvas;
    canvas.width = Math.round(videoWidth * scale);
    canvas.height = Math.round(videoHeight * scale);
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(this.#video, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
  }

  async #listCameras() {
    if (!this.#picker) return;
    const devices = await navigator.mediaDevices.enumerateDevices();
    const cameras = devices.filter(({ kind, label }) => kind === "videoinput" && label);
    const inUse = this.#video.srcObject?.getVideoTracks()[0].getSettings().deviceId;
    this.#picker.replaceChildren(...cameras.map(({ label, deviceId }) => new Option(label, deviceId)));
    this.#picker.value = inUse ?? "";
    this.#picker.disabled = cameras.length < 2;
  }
}
