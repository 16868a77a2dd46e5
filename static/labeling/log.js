import { startReader } from "../logs/reader.js";

startReader();
