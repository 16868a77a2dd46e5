FROM python:3.12-slim
COPY . /source
# A new volume takes its owner and mode from the folder that it is mounted on.
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[learn,parquet,s3,sso]' \
    && useradd --uid 1000 --create-home rashomon \
    && install -d -o rashomon -g rashomon -m 700 /data /secrets \
    && install -d -o rashomon -g rashomon -m 755 /secrets/database /secrets/broker
USER 1000:1000
ENV RASHOMON_HOME=/data PYTHONUNBUFFERED=1
WORKDIR /home/rashomon
VOLUME /data
EXPOSE 8000
CMD ["rashomon", "serve", "--host", "0.0.0.0"]
